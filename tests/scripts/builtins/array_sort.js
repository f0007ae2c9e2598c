// The sort is stable, orders by text by default, and survives a comparator that lies or throws.
const rows = Array.from({length: 200}, (_, id) => ({id, group: (id * 37) % 5}));
rows.sort((a, b) => a.group - b.group);
console.log(rows.every((row, i) => i === 0 || rows[i - 1].group < row.group || rows[i - 1].id < row.id));
console.log([10, 9, 1, -1, 'abcde', 'abcd', 'abcda', '\u0100', undefined, null].sort().map(String).join());

let comparisons = 0;
Array.from({length: 100}, (_, i) => -i).sort((a, b) => (comparisons++, a - b));
console.log(comparisons);

let flip = 0;
console.log(new Set(rows.sort(() => (flip++ % 3) - 1)).size);
const kept = [3, 1, 2];
try {
  kept.sort(() => { throw 'stop'; });
} catch (thrown) {
  console.log(thrown, kept.join());
}
console.log(Array.from(new Float64Array([NaN, 0, -0, -1, Infinity]).sort(), (x) => 1 / x).join());

// Long typed arrays are sorted another way than short ones.
const numbers = Array.from({length: 400}, (_, i) => Math.sin(i) * 2 ** (i % 40));
console.log([Int8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float32Array, Float64Array].map((Type) =>
  new Type(numbers).sort().join() === new Type(numbers).sort((a, b) => a - b).join()).join());
const odd = new Float32Array(200).fill(-NaN, 0, 2).fill(-0, 198).sort();
console.log(1 / odd[1], 1 / odd[2], odd[198]);

// expect: true
// expect: -1,1,10,9,abcd,abcda,abcde,null,Ā,undefined
// expect: 99
// expect: 200
// expect: stop 3,1,2
// expect: -1,-Infinity,Infinity,0,NaN
// expect: true,true,true,true,true,true
// expect: -Infinity Infinity NaN
