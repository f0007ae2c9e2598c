// Work on a sparse array takes time for its elements, not for its length.
const sparse = [];
sparse[7] = 'b';
sparse[4e9] = 'a';
const seen = [];
sparse.forEach((value, index) => seen.push(index + value));
console.log(seen.join());
console.log(sparse.indexOf('a'), sparse.lastIndexOf('b'), sparse.reduceRight((x, y) => x + y));
console.log(Object.keys(sparse.slice(5)).join(), sparse.flat().join(), sparse.join(''));
console.log(Object.keys(sparse.sort()).join(), sparse.length);

for (const tooLong of [() => new Array(2 ** 32), () => new Array(2 ** 32 - 1).join('ab'),
                       () => [].push.call({length: 2 ** 53 - 1}, 0)]) {
  try {
    tooLong();
  } catch (error) {
    console.log(error.name);
  }
}

// expect: 7b,4000000000a
// expect: 4000000000 7 ab
// expect: 2,3999999995 b,a ba
// expect: 0,1 4000000001
// expect: RangeError
// expect: RangeError
// expect: TypeError
