// shift, unshift and splice agree with a model that only indexes.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const array = [];
let model = [];
function spliceModel(start, count, items) {
  const next = [];
  for (let i = 0; i < start; i++) next[next.length] = model[i];
  for (let i = 0; i < items.length; i++) next[next.length] = items[i];
  for (let i = start + count; i < model.length; i++) next[next.length] = model[i];
  model = next;
}
let mismatches = 0;
for (let step = 0; step < 300; step++) {
  const item = {step};
  const start = random(model.length + 1);
  switch (random(5)) {
    case 0: array.shift(); spliceModel(0, 1, []); break;
    case 1: array.unshift(item, step); spliceModel(0, 0, [item, step]); break;
    case 2: array.push(item); spliceModel(model.length, 0, [item]); break;
    case 3: array.splice(start, 2, item); spliceModel(start, 2, [item]); break;
    case 4: array.splice(start, 0, item); spliceModel(start, 0, [item]); break;
  }
  if (array.length !== model.length || array.lastIndexOf(model[start]) !== model.lastIndexOf(model[start])) {
    mismatches++;
  }
}
console.log(mismatches, array.length, array.every((item, i) => item === model[i]));

// expect: 0 124 true
