// Operations on one or two digits are done in machine words, and must agree with those on more.
const magnitudes = [0n, 1n, 7n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n, 2n ** 126n - 1n, 2n ** 126n, 2n ** 128n - 3n];
const integers = magnitudes.flatMap((magnitude) => [magnitude, -magnitude]);
const operations = [(a, b) => a + b, (a, b) => a - b, (a, b) => a & b, (a, b) => a | b, (a, b) => a ^ b,
  (a, b) => b && a % b];
let differences = 0;
for (const operate of operations) {
  for (const a of integers) {
    for (const b of integers) if (operate(a, b) !== operate(a << 200n, b << 200n) >> 200n) differences++;
  }
}
console.log(differences);  // expect: 0

const signed = new BigInt64Array(1), unsigned = new BigUint64Array(signed.buffer);
signed[0] = -(2n ** 64n) - 1n;
signed[1] = signed[-1] = 5n;
console.log(`${signed[0]} ${unsigned[0]} ${signed[1]} ${signed[-1]}`);
// expect: -1 18446744073709551615 undefined undefined
