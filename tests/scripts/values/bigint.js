// Results agree on both sides of the sizes at which the arithmetic changes method.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
let checksum = 0n;
const operands = [
  0n, 7n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 126n - 3n, 2n ** 128n, 3n ** 400n
].flatMap((x) => [x, -x]);
for (const a of operands) {
  const results = [
    ~a, a << 65n, a >> 64n, a >> 700n, BigInt.asIntN(65, a), BigInt.asUintN(130, a),
    BigInt.asIntN(8, a)
  ];
  for (const b of operands)
    results.push(a + b, a - b, a * b, a & b, a | b, a ^ b, b && a / b, b && a % b);
  for (const result of results) checksum = (checksum * 31n + result) % (10n ** 40n + 121n);
}
console.log(String(checksum));  // expect: -9091644771450836249276273647683386340809
console.log([
  (2n ** 70n).toString(32), (-(10n ** 19n)).toString(), BigInt(' 0xff '), BigInt(2 ** 80)
].join());
// expect: 100000000000000,-10000000000000000000,255,1208925819614629174706176
console.log([
  Number(2n ** 80n + 2n ** 27n), Number(2n ** 80n + 2n ** 27n + 1n), Number(-(2n ** 1024n))
].join());
// expect: 1.2089258196146292e+24,1.2089258196146294e+24,-Infinity
console.log([
  () => 1n / 0n, () => 1n << 2n ** 40n, () => 3n ** 2n ** 40n, () => 1n + 1, () => BigInt('1n')
].map(failure).join());
// expect: RangeError,RangeError,RangeError,TypeError,SyntaxError
