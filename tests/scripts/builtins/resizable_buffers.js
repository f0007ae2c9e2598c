// Views follow their buffer, in a loop that is hot enough to be compiled too.
const buffer = new ArrayBuffer(8, {maxByteLength: 32});
const tracking = new Uint16Array(buffer, 2), fixed = new Uint8Array(buffer, 0, 8);
const data = new DataView(buffer);
const failure = (run) => { try { run(); } catch (error) { return error.name; } };
fixed.fill(7);
buffer.resize(4);
console.log(tracking.length, fixed.length, data.byteLength, fixed[0], failure(() => fixed.at(0)));
buffer.resize(16);
console.log(tracking.length, fixed.join(''), failure(() => buffer.resize(33)));
let present = 0;
for (let i = 0; i < 4000; ++i) {
  buffer.resize(i % 2 ? 32 : 2);
  present += tracking[14] !== undefined;
}
console.log(present);

// Views that were made before the first transfer of all are emptied as well as later ones.
for (let round = 0; round < 2; ++round) {
  const bytes = Uint8Array.of(1, 2, 3, 4), part = bytes.subarray(2);
  const moved = bytes.buffer.transfer(round ? 6 : undefined);
  console.log(bytes.length, part[0], bytes.buffer.detached, new Uint8Array(moved).join(''));
}
console.log(buffer.transferToFixedLength().resizable, failure(() => data.getInt8(0)));
// expect: 1 0 4 undefined TypeError
// expect: 7 77770000 RangeError
// expect: 2000
// expect: 0 undefined true 1234
// expect: 0 undefined true 123400
// expect: false TypeError
