// One call site reaches each receiver's own method, as the kinds of receiver grow from one to six.

class Shape {
  constructor(size) { this.size = size; }
  area() { return this.size; }
}
class Square extends Shape { area() { return this.size * this.size; } }
class Half extends Shape { area() { return super.area() / 2; } }
class Inheriting extends Shape {}
class Named extends Shape { area() { return String(this.size); } }
const shapes = [new Shape(3), new Square(3), new Half(3), new Inheriting(4), new Named(5), { area: () => 6 }];

function total(kinds) {
  let sum = 0;
  for (let i = 0; i < 120; i++) sum += +shapes[i % kinds].area();
  return sum;
}
console.log([1, 2, 3, 4, 5, 6].map(total).join()); // expect: 360,720,540,525,540,570

// One function serves receivers that keep the field in different places.
function readX() { return this.x; }
const holders = [{ x: 1, readX }, { pad: 0, x: 10, readX }, { readX, get x() { return 100; } }];
function sumOfFields() {
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += holders[i % 3].readX();
  return sum;
}
console.log(sumOfFields()); // expect: 11100

// A sloppy function boxes a primitive receiver and replaces a missing one. A strict one does neither.
function sloppyKind() { return this === globalThis ? 'global' : typeof this; }
function strictKind() { 'use strict'; return typeof this; }
function kindsOf(receiver) {
  const seen = new Set();
  for (let i = 0; i < 100; i++) seen.add(`${sloppyKind.call(receiver)}/${strictKind.call(receiver)}`);
  return [...seen].join();
}
console.log([{}, 1, 'a', undefined, null].map(kindsOf).join(' ')); // expect: object/object object/number object/string global/undefined global/object
