// Copies are of the receiver's species, also after the built-in one is replaced.
class List extends Array {}
const list = List.of(1, 2, 3);
console.log([list.map((x) => x), list.filter(Boolean), list.slice(), list.splice(0, 1), list.concat(),
             list.flat(), list.toSorted()].map((copy) => copy.constructor.name).join());
console.log([1].slice().constructor.name);
Object.defineProperty(Array, Symbol.species, {value: List});
console.log([1].slice().constructor.name);

// expect: List,List,List,List,List,List,Array
// expect: Array
// expect: List
