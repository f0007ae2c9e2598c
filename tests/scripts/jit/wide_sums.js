// Sums that overflow an int32 are exact, however they are used next. BigInts give the right values.

const EDGES = [0, 1, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 30, -123456789, 2 ** 32 - 1];
const sum = (a, b, c) => a + b - c + a;
const uses = {
  truncated: [(a, b, c) => sum(a, b, c) | 0, (n) => Number(BigInt.asIntN(32, n))],
  unsigned: [(a, b, c) => sum(a, b, c) >>> 0, (n) => Number(BigInt.asUintN(32, n))],
  returned: [(a, b, c) => sum(a, b, c), Number],
  halved: [(a, b, c) => sum(a, b, c) / 2, (n) => Number(n) / 2],
  compared: [(a, b, c) => sum(a, b, c) > 2 ** 31, (n) => n > 2n ** 31n],
  printed: [(a, b, c) => `${sum(a, b, c)}`, String],
  asIndex: [(a, b, c) => EDGES[sum(a, b, c)], (n) => EDGES[String(n)]],
};
const wrong = [];
for (const [name, [compute, expected]] of Object.entries(uses)) {
  for (const a of EDGES) {
    for (const b of EDGES) {
      for (const c of EDGES) {
        const exact = BigInt(a) * 2n + BigInt(b) - BigInt(c);
        if (!Object.is(compute(a, b, c), expected(exact))) wrong.push(`${name}(${a}, ${b}, ${c})`);
      }
    }
  }
}
console.log(JSON.stringify(wrong.slice(0, 3))); // expect: []

// A total that is carried around a loop outgrows what a double holds exactly.
function doubled(times) {
  let total = 2 ** 31 - 1;
  for (let i = 0; i < times; i++) total = total + total + 1;
  return total;
}
for (let i = 0; i < 100; i++) doubled(3);
console.log(doubled(22), doubled(40) === 2 ** 71); // expect: 9007199254740991 true
