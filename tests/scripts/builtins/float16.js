// Every bit pattern but the NaNs survives a round trip, and rounding is once, to even.
const bits = Uint16Array.from({length: 2048}, (_, i) => i * 32 + i % 32);
const halves = new Float16Array(bits.buffer);
const again = new Uint16Array(new Float16Array(new Float64Array(halves)).buffer);
console.log(bits.every((pattern, i) => again[i] === pattern || Number.isNaN(halves[i])));
console.log([1.1, 65519.99, 65520, 2 ** -25, 2 ** -25 * 1.0000001, 2049, 2049.0000001]
                .map(Math.f16round).join());
console.log(Float16Array.of(NaN, 1, -2, 0.5).sort().join(), Float16Array.of(-0).indexOf(0));
const view = new DataView(new ArrayBuffer(2));
view.setFloat16(0, -2);
console.log(view.getUint16(0).toString(16), view.getFloat16(0));
// expect: true
// expect: 1.099609375,65504,Infinity,0,5.960464477539063e-8,2048,2050
// expect: -2,0.5,1,NaN 0
// expect: c000 -2
