// slice copies the stored elements of `arguments` and its kin at once, where that is all there is.
const slice = (object, ...range) => {
  const copy = Array.prototype.slice.apply(object, range);
  return `${copy.length}:${Object.entries(copy).join(' ')}`;
};
const argumentsOf = function() { return arguments; };
console.log(slice(argumentsOf(1, 2, 3), 1), slice({0: 'a', 2: 'c', length: 3}), slice({0: 'a', length: 9}));
// expect: 2:0,2 1,3 3:0,a 2,c 9:0,a
console.log(slice(Object.defineProperty(argumentsOf(1, 2), 0, {get: () => 'got'})));
// expect: 2:0,got 1,2
const changed = argumentsOf(1, 2, 3);
console.log(slice(changed, {valueOf: () => (delete changed[2], 1)}));
// expect: 2:0,2
console.log(slice({__proto__: {1: 'inherited'}, 0: 'a', 2: 'c', length: 3}));
// expect: 3:0,a 1,inherited 2,c
