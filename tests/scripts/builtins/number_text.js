// Numbers to text and back, where rounding is delicate.
console.log((0.1).toString(3), (-255.5).toString(16), (2 ** 60).toString(2).length);
console.log((1.005).toFixed(2), (2.5).toFixed(0), (-0.001).toFixed(2), (1e21).toFixed(2), (0).toFixed(1));
console.log((123.456).toExponential(), (0.00001).toPrecision(1), (1e-7).toPrecision(2), (99.99).toPrecision(3));
console.log(parseInt('  -0x1Fg'), parseInt('z', 36), parseInt('1', 37), parseInt('123456789012345678901234567890'));
console.log(parseFloat('\u00a01.5e3px'), parseFloat('.e1'), parseFloat('-Infinityx'), parseFloat('1e'));
console.log(Math.round(0.49999999999999994), 1 / Math.round(-0.2), Math.round(-2.5), 1 / Math.min(0, -0));
console.log(Math.hypot(NaN, Infinity), Math.cbrt(27), Math.imul(0xffffffff, 5), Math.clz32(1));

// expect: 0.0022002200220022002200220022002201 -ff.8 61
// expect: 1.00 3 -0.00 1e+21 0.0
// expect: 1.23456e+2 0.00001 1.0e-7 100
// expect: -31 35 NaN 1.2345678901234568e+29
// expect: 1500 NaN -Infinity 1
// expect: 0 -Infinity -2 -Infinity
// expect: Infinity 3 -5 31
