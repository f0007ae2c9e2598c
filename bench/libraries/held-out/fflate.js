const fflate = library("fflate/umd/index.js");
const bytes = bytesOf(text("handlebars/dist/handlebars.js"));
let packed, unpacked;
for (let i = 0; i < 8; i++) unpacked = fflate.inflateSync((packed = fflate.deflateSync(bytes)));
report(`${packed.join()} ${unpacked.length}`);
