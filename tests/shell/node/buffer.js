const { show } = require("./support.cjs");
const { StringDecoder } = require("string_decoder");
const ENCODINGS = ["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"];
const bytes = Buffer.from(Array.from({ length: 200 }, (_, i) => (i * 37) & 255));
for (const encoding of ENCODINGS) {
  const text = bytes.toString(encoding);
  console.log(encoding, JSON.stringify(text), Buffer.from(text, encoding).toString("hex"), Buffer.byteLength(text, encoding));
  const decoder = new StringDecoder(encoding);
  console.log(JSON.stringify([...Buffer.from("aé€😀z")].map((byte) => decoder.write(Buffer.of(byte))).join("") + decoder.end()));
}
const b = Buffer.alloc(16);
show(
  () => Buffer.from("a".repeat(40) + "é\ud800😀"),
  () => Buffer.from("YW Jj\nZA==", "base64").toString(),
  () => [b.write("€€€€€€"), b.writeInt16BE(-2, 1), b.readUInt32LE(0), b.writeDoubleBE(1.5, 8), b.readBigInt64BE(8), b.readIntLE(1, 3)],
  () => [b.indexOf("ø", 0, "latin1"), b.lastIndexOf(0), b.includes(Buffer.of(255, 254)), b.indexOf("")],
  () => [Buffer.concat([b, b], 20), Buffer.alloc(5, "ab"), b.subarray(-3), b.compare(bytes), JSON.stringify(b.slice(0, 2)), bytes],
  () => [b instanceof Uint8Array, b.constructor === Buffer, b.map((x) => x) instanceof Buffer, btoa("é"), atob(" 6Q== ")],
  () => b.readInt32LE(13), () => b.writeUInt8(256), () => Buffer.from(1), () => Buffer.alloc(-1), () => b.toString("x"), () => atob("*"),
  () => ["shift_jis", "gbk", "koi8-r", "utf-16be", "euc-kr"].map((label) => new TextDecoder(label).decode(Uint8Array.of(0xb0, 0xa1))),
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255)), () => new TextDecoder("none"),
  () => new TextEncoder().encodeInto("a😀b", new Uint8Array(5)).read,
);
const mixed = "plain text before é, 漢 and 😀, a lone \udc00\ud800 pair; ".repeat(9);
for (const size of [0, 17, 60, 61, 62, 63, 400, 999]) {
  const target = Buffer.alloc(size, "_");
  console.log(Buffer.byteLength(mixed.slice(0, size)), target.write(mixed), target.toString("base64"));
}

// Long Base64 is decoded in blocks. Every byte is tried at every place of one.
{
  const digits = Buffer.from(Array.from({ length: 96 }, (_, i) => i * 83)).toString("base64");
  const hash = require("crypto").createHash("sha1");
  for (let code = 0; code < 256; code++) {
    for (let at = 32; at < 64; at++) {
      hash.update(Buffer.from(digits.slice(0, at) + String.fromCharCode(code) + digits.slice(at + 1), "base64"));
    }
  }
  console.log(hash.digest("hex"));
}
