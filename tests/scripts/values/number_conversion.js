// Text becomes the nearest double, or NaN unless all of it is a number.
console.log([
  '', ' \u00a0\n12\t', '1e3', '-.5', '5.', '+Infinity', '0b101', '0O17', '0xfF'
].map(Number).join());
// expect: 0,12,1000,-0.5,5,Infinity,5,15,255
console.log(
    ['0x', '-0x1', '1e', 'infinity', '1 2', '1_0', '.', '0b2', '\u0149nfinity'].map(Number).join());
// expect: NaN,NaN,NaN,NaN,NaN,NaN,NaN,NaN,NaN
console.log(['0x20000000000001', '0x20000000000001000000001'].map(Number).join());
// expect: 9007199254740992,6.189700196426903e+26
console.log([-0, 1e21, 1e-7, 2 ** 53, -123456789012, 0.1 + 0.2].join());
// expect: 0,1e+21,1e-7,9007199254740992,-123456789012,0.30000000000000004
console.log([2 ** 32 + 5, -(2 ** 31) - 1, 2 ** 63 + 2048, 1e300, NaN].map((x) => x | 0).join());
// expect: 5,2147483647,2048,0,0
console.log(['1.5\u4e00', '1e', '-Infinityx', '\u0149nfinity', ''].map(parseFloat).join());
// expect: 1.5,1,-Infinity,NaN,NaN
