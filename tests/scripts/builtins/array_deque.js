// Both ends of an array grow and shrink, across collections, as those of a plain list do.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const array = [];
const model = new Map();
let first = 0;
let end = 0;
let mistakes = 0;
for (let step = 0; step < 4000; step++) {
  const item = {step};
  // Phases of growth and of shrinking.
  const grows = first === end || random(10) < (step % 1000 < 600 ? 8 : 2);
  const place = random(3);
  if (grows && place === 0) {
    array.push(item);
    model.set(end++, item);
  } else if (grows && (place === 1 || first === end)) {
    array.unshift(item, step);
    model.set(--first, step).set(--first, item);
  } else if (grows) {
    array.splice(1, 0, item);
    model.set(first - 1, model.get(first)).set(first--, item);
  } else if (place === 0 ? array.pop() !== model.get(--end) : array.shift() !== model.get(first++)) {
    mistakes++;
  }
}
console.log(mistakes, array.length === end - first, array.every((x, i) => x === model.get(first + i)));
// expect: 0 true true
