// JIT code that was compiled for one kind of operand must give the interpreter's result for all.
// skip: --gc-stress a million collections take too long

const long = 'a long text, which is cut into a slice';
const values = [0, -0, 1, -1, 7, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 0.5, -1.5, 1e21, NaN, Infinity,
  undefined, null, true, false, '', 'a', 'ab', 'a'.concat('b'), '7', '\u00ff', '\u20ac', long.slice(1),
  'twenty-three characters', [7], {}];
const habits = [[7, 1], [0.5, 7], [2 ** 32, 1], ['a', 'ab'], [true, undefined], [[7], 0]];
const expressions = [
  ...'+ - * / % & | ^ << >> >>> < <= > >= == === !='.split(' ').map((operator) => `a ${operator} b`),
  'a + 1', 'a % 4', 'a | 0', 'a >>> 0', 'a < 1', 'a < "b"', 'a === "ab"', '-a', '~a', '+a', '++a', '!a',
  '`${a}${b}`', 'a?.[b]', 'Math.imul(a, b)', 'Math.clz32(a)', 'Math.abs(a)', 'Math.floor(a)',
  'Math.max(a, b)', 'Math.min(a, b, 1)', 'Math.max(-1, b, -2, a)', 'String.fromCharCode(a)',
  '"a\\u20ac".charCodeAt(a)', '(bytes[0] = a, bytes[0])', 'bytes[a]', '"abc"[a]', '({ ab: 1, 7: 2 })[a]',
];

let copies = 0;
const compile = (expression) =>
  new Function('bytes', `return (a, b) => ${expression} // ${copies++}`)(new Int8Array(2));
const resultsOf = (operation) => values.flatMap((a) => values.map((b) => operation(a, b)));

let checksum = 0;
for (const expression of expressions) {
  const expected = resultsOf(compile(expression));
  for (const unit of expected.map((result) => (Object.is(result, -0) ? '-0' : result)).join()) {
    checksum = (Math.imul(checksum, 31) + unit.charCodeAt(0)) | 0;
  }
  for (const [left, right] of habits) {
    const operation = compile(expression);
    for (let i = 0; i < 200; i++) operation(left, right);
    const wrong = resultsOf(operation).findIndex((result, i) => !Object.is(result, expected[i]));
    if (wrong >= 0) console.log(`${expression} after (${left}, ${right}) is wrong at ${wrong}`);
  }
}
console.log(checksum); // expect: -1182991720
