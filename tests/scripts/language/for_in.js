function keys(object, during = () => {}) {
  const seen = [];
  for (const key in object) {
    seen.push(key);
    during(object);
  }
  return seen.join('');
}
const parent = {p: 1, hidden: 1};
const child = Object.create(parent, {hidden: {value: 1}});
Object.assign(child, {b: 1, 2: 1, a: 1, 1: 1});
console.log(keys(child), keys('ab'), keys([1, , 3]), keys(null).length, keys(5).length);
// expect: 12bap 01 02 0 0
console.log(keys({a: 1, b: 1, c: 1}, (o) => delete o.b), keys({a: 1, b: 1}, (o) => (o.c = 1)));
// expect: ac ab

// The keys of a shape are remembered, but not what it inherits or its elements.
class Point { x = 1; }
const indexed = new Point();
const before = keys(indexed);
indexed[0] = 1;
const withElement = keys(indexed);
Point.prototype.late = 1;
console.log(before, withElement, keys(new Point()));  // expect: x 0x xlate
