const smallSize = 100;

function descend(depth, make) {
  if (depth === 0) throw make();
  return descend(depth - 1, make) + 1;
}

function catchEach(n, make, read) {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      descend(4, make);
    } catch (thrown) {
      sum += read(thrown);
    } finally {
      sum++;
    }
  }
  return sum;
}

const cases = {
  'throw a value': (n) => () => catchEach(n, () => 1, (x) => x),
  'throw an Error': (n) => () => catchEach(n, () => new Error('no'), (e) => e.message.length),
  'read its stack': (n) => () => catchEach(n, () => new Error('no'), (e) => e.stack.length > 0),
};
