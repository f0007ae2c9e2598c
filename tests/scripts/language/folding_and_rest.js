// What the compiler works out early agrees with what happens at run time.
const operators = ['+', '-', '*', '/', '%', '**', '&', '|', '^', '<<', '>>', '>>>'];
const operands = ['0', '(-0)', '2', '(-3)', '0.5', '33', '4294967297', '1e308', '(1 / 0)', '(0 / 0)'];
let differences = 0;
for (const operator of operators) {
  const apply = Function('a', 'b', `return a ${operator} b`);
  const pairs = operands.flatMap((a) => operands.map((b) => `[${a} ${operator} ${b}, ${a}, ${b}]`));
  for (const [folded, a, b] of eval(`[${pairs}]`)) if (!Object.is(folded, apply(a, b))) differences++;
}
console.log(differences, 1 + 2 + '3', '1' + 2 * 3, !0 + 1, 2 ** 3 ** 2);  // expect: 0 33 16 2 512

const power = (a, b) => a ** b;
console.log(power(-2, 31), power(3, 33), power(2, 63), power(0, 0), 1 / power(-0, 3), 1 / power(-0, 0.5));
// expect: -2147483648 5559060566555523 9223372036854776000 1 -Infinity Infinity
console.log(power(-Infinity, 0.5), power(-4, 0.5), power(9, 0.5), power(2, -1));
// expect: Infinity NaN 3 0.5

let conversions = 0;
const square = (x) => x ** 2;
console.log(square(65536), square('3'), square({valueOf: () => ++conversions + 1}), conversions);
// expect: 4294967296 9 4 1
try {
  square(2n);
} catch (error) {
  console.log(error.name);  // expect: TypeError
}

const rest = (first, ...others) => others;
const lists = [0, 1, 2, 3, 4, 5, 6].map((count) => rest(...Array(count).keys()).join(''));
console.log(lists.join(), rest(1, undefined).length, rest() === rest());
// expect: ,,1,12,123,1234,12345 1 false
