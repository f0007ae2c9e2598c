const pako = library("pako/dist/pako.js");
const bytes = bytesOf(text("lodash/lodash.js"));
let packed, unpacked;
for (let i = 0; i < 4; i++) unpacked = pako.inflate((packed = pako.deflate(bytes)));
report(`${packed.join()} ${unpacked.length}`);
