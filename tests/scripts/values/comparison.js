// Operands of mixed types compare by their mathematical values.
console.log([
  1n == 1, '1' == 1n, 'x' == 0n, null == 0, [] == '', ({}) == '[object Object]', true == '1'
].join());
// expect: true,true,false,false,true,true,true
console.log([
  2n ** 53n + 1n > 2 ** 53, 1n < 1.5, -1n > -1.5, 1n < NaN, 1n >= 'x', '10' < '9', 10n < '9'
].join());
// expect: true,true,true,false,false,true,false
