// Elements convert on the way in, and views over one buffer may overlap.
const samples = [-1, 1.5, 2.5, 300, NaN, 2 ** 32 + 5];
for (const Type of [Int8Array, Uint8ClampedArray, Uint32Array, Float32Array]) {
  console.log(Type.name, new Type(samples).join(), String(new Type(new Float64Array(samples))) === Type.from(samples).join());
}
console.log(new BigUint64Array(BigInt64Array.of(-1n))[0].toString(16));

const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
console.log(bytes.join(), bytes.subarray(2, -2).byteOffset, bytes.slice(-2).buffer.byteLength);

bytes[8] = bytes['-0'] = bytes['1.5'] = bytes.name = 9;
console.log(Object.keys(bytes).join(), bytes['1.5'], 8 in bytes);

const view = new DataView(bytes.buffer, 1);
view.setFloat32(0, 1.5);
console.log(view.getUint16(0).toString(16), view.getUint16(0, true).toString(16));
for (const outside of [() => view.getInt32(4), () => new Int32Array(bytes.buffer, 2), () => bytes.set([0], 8),
                       () => new ArrayBuffer(2 ** 53), () => new BigInt64Array(bytes)]) {
  try {
    outside();
  } catch (error) {
    console.log(error.name);
  }
}

// expect: Int8Array -1,1,2,44,0,5 true
// expect: Uint8ClampedArray 0,2,2,255,0,255 true
// expect: Uint32Array 4294967295,1,2,300,0,5 true
// expect: Float32Array -1,1.5,2.5,300,NaN,4294967296 true
// expect: ffffffffffffffff
// expect: 1,0,2,0,3,0,4,0 2 2
// expect: 0,1,2,3,4,5,6,7,name undefined false
// expect: 3fc0 c03f
// expect: RangeError
// expect: RangeError
// expect: RangeError
// expect: RangeError
// expect: TypeError
