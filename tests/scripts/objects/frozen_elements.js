// Sealed and frozen objects keep their elements dense, so each way of writing one must still refuse.
'use strict';
const outcome = (action) => {
  try {
    action();
    return 'ok';
  } catch (error) {
    return error.name;
  }
};
const store = (array, index) => { array[index] = 9; };
for (let i = 0; i < 300; i++) store([1, 2, 3], 1);

const writes = [
  (a) => store(a, 1), (a) => a.fill(0), (a) => a.reverse(), (a) => a.sort((x, y) => y - x),
  (a) => a.copyWithin(0, 1), (a) => a.splice(0, 1, 7), (a) => Object.assign(a, [5]),
  (a) => Object.defineProperty(a, 0, {value: 5}),
];
const resizes = [
  (a) => store(a, 3), (a) => a.push(4), (a) => a.pop(), (a) => a.unshift(0), (a) => delete a[0],
  (a) => { a.length = 1; }, (a) => Object.defineProperty(a, 0, {enumerable: false}),
];
const outcomes = (restrict, changes) =>
  [...new Set(changes.map((change) => outcome(() => change(restrict([1, 2, 3])))))].join();
console.log(outcomes(Object.freeze, writes), outcomes(Object.freeze, resizes));
// expect: TypeError TypeError
console.log(outcomes(Object.seal, writes), outcomes(Object.seal, resizes));
// expect: ok TypeError

const describe = (object, key) => Object.values(Object.getOwnPropertyDescriptor(object, key)).join();
console.log(describe(Object.freeze([1]), 0), describe(Object.seal({0: 1}), 0));
// expect: 1,false,true,false 1,true,true,false

// A sealed array shrinks as far as its last element.
const holey = Object.seal([1, , 3, , ,]);
console.log(outcome(() => { holey.length = 0; }), holey.length, outcome(() => store(holey, 1)));
// expect: TypeError 3 TypeError

// One element of a sealed array becomes read-only, and later all do.
const mixed = Object.seal([1, 2]);
Object.defineProperty(mixed, 0, {writable: false});
console.log(outcome(() => store(mixed, 0)), outcome(() => store(mixed, 1)), Object.isFrozen(mixed));
// expect: TypeError ok false
console.log(Object.isFrozen(Object.freeze(mixed)), outcome(() => store(mixed, 1)), [...mixed].join());
// expect: true TypeError 1,9

// An element of a frozen prototype cannot be shadowed by assignment.
console.log(outcome(() => store(Object.create(Object.freeze({1: 'x'})), 1)));
// expect: TypeError

// Copies are writable.
const frozen = Object.freeze([3, , 1]);
const copies = [frozen.slice(), [...frozen], frozen.concat(), Array.from(frozen), frozen.map((x) => x)];
console.log(copies.map((copy) => outcome(() => store(copy, 0))).join(), frozen.includes(undefined));
// expect: ok,ok,ok,ok,ok true
const record = {...Object.freeze({a: 1, b: 2})};
record.a = record.c = 5;
console.log(JSON.stringify(record), delete record.b, Object.isSealed(record));
// expect: {"a":5,"b":2,"c":5} true false
const hidden = Object.freeze(Object.defineProperty({a: 1, get b() { return 2; }}, 'c', {value: 3}));
console.log(JSON.stringify(Object.getOwnPropertyNames({...hidden})), describe({...hidden}, 'b'));
// expect: ["a","b"] 2,true,true,true

// Reading still sees accessors, an own `constructor` and inherited elements.
const computed = Object.freeze(Object.defineProperty([1, 2], 1, {get: () => 'got'}));
console.log(computed.slice().join(), computed.indexOf('got'), [...computed].join());
// expect: 1,got 1 1,got
class List extends Array {}
console.log(Object.freeze(Object.assign([1], {constructor: List})).slice() instanceof List);
// expect: true

// A callback freezes the array that is being written.
const sorted = [3, 2, 1];
console.log(outcome(() => sorted.sort((x, y) => (Object.freeze(sorted), x - y))), sorted.join());
// expect: TypeError 3,2,1

Array.prototype[1] = 'inherited';
console.log(frozen.slice().join(), [...frozen].join(), frozen.indexOf('inherited'));
// expect: 3,inherited,1 3,inherited,1 1
