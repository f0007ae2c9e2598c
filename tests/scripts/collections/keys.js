// Keys are equal as SameValueZero has it, however they are represented.
const object = {}, symbol = Symbol();
const keys = [
  0, -0, NaN, 0 / 0, 2, 0.5 * 4, '2', 2n, 1n + 1n, 'ab', 'a'.concat('b'), object, object, {},
  symbol, symbol, null, undefined
];
console.log(String(new Set(keys).size));                     // expect: 11
console.log(String(1 / [...new Map([[-0, 1]]).keys()][0]));  // expect: Infinity
const objects = Array.from({length: 100}, () => ({})),
      map = new Map(objects.map((key, i) => [key, i]));
objects.forEach((key, i) => {
  for (let j = 0; j < 9; j++) key['added' + j] = i;
});
console.log(String(objects.every((key, i) => map.get(key) === i)));  // expect: true
console.log(Map.groupBy([1, -2, 3], (n) => n * 0)); // expect: Map(1) { 0 => [ 1, -2, 3 ] }
