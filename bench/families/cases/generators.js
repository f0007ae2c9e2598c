function* count(from, to) {
  for (let i = from; i < to; i++) yield i;
}

function* countInFours(to) {
  for (let i = 0; i < to; i += 4) yield* count(i, i + 4);
}

function total(values) {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

const cases = {
  'yield': (n) => () => total(count(0, n)),
  'yield* of short ones': (n) => () => total(countInFours(n)),
};
