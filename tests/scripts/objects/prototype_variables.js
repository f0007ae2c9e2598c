// A prototype's property that is assigned again and again, such as a counter, is stored to through
// caches. Whatever inherits it must still see each value.
'use strict';
class Base {
  static count = 0;
}
class Derived extends Base {}
const bump = () => ++Base.count;
const read = () => Derived.count;
let agreed = 0;
for (let i = 0; i < 1000; i++) if (bump() === read()) agreed++;
console.log(agreed);
// expect: 1000

Object.defineProperty(Base, 'count', {writable: false});
try {
  bump();
} catch (error) {
  console.log(error.name, read());  // expect: TypeError 1000
}
Object.defineProperty(Base, 'count', {get: () => 7, set() {}});
console.log(bump(), read());  // expect: 8 7
delete Base.count;
console.log(read(), bump(), read());  // expect: undefined NaN NaN

// The built-ins' own guards notice a change to such a property too.
const assignConstructor = (value) => { Array.prototype.constructor = value; };
for (let i = 0; i < 1000; i++) assignConstructor(undefined);
class List extends Array {}
const sliceWith = (constructor) => (assignConstructor(constructor), [1].slice() instanceof List);
console.log(sliceWith(Array), sliceWith(List), sliceWith(Array));  // expect: false true false

// A global variable is one place, however it is reached.
globalThis.total = 0;
const add = () => ++globalThis.total;
agreed = 0;
for (let i = 0; i < 1000; i++) {
  globalThis['other' + i] = i;
  if (add() === total) agreed++;
}
Object.defineProperty(globalThis, 'total', {writable: false});
try {
  add();
} catch (error) {
  console.log(agreed, error.name, total);  // expect: 1000 TypeError 1000
}
