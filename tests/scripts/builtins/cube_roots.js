// The root of a perfect cube is exact.
let inexact = 0;
for (let root = -5000; root <= 200000; root += 97) if (Math.cbrt(root * root * root) !== root) inexact++;
console.log(inexact, Math.cbrt(2 ** -1074) === 2 ** -358, Math.cbrt(2 ** 1023) === 2 ** 341);
// expect: 0 true true
console.log(1 / Math.cbrt(-0), Math.cbrt(-Infinity), Math.cbrt(NaN));
// expect: -Infinity -Infinity NaN
