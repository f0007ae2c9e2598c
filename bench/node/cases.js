// Prints the nanoseconds that one turn of each case takes, as JSON.
"use strict";
const fs = require("node:fs");

const root = fs.mkdtempSync(require("node:os").tmpdir() + "/bench-");
const large = Buffer.from(Array.from({ length: 1 << 18 }, (_, i) => (i * 131) >> 3));
const small = large.subarray(0, 48);
const prose = "Plain words, a café and 漢字 now and then, and more plain words. ".repeat(4000);
const [base64, hex, utf8] = [large.toString("base64"), large.toString("hex"), Buffer.from(prose)];
for (let i = 0; i < 50; i++) fs.writeFileSync(`${root}/${i}`, i === 0 ? utf8 : "text ".repeat(200));
const numbers = new Intl.NumberFormat("de-DE");
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "Asia/Tokyo" });
const collator = new Intl.Collator("sv");

const cases = {
  "fs: read 1 KB as text": () => fs.readFileSync(root + "/1", "utf8"),
  "fs: read 270 KB": () => fs.readFileSync(root + "/0"),
  "fs: write 1 KB": () => fs.writeFileSync(root + "/2", prose.slice(0, 1000)),
  "fs: stat": () => fs.statSync(root + "/1").isFile(),
  "fs: list 50 files": () => fs.readdirSync(root),
  "Buffer: short text and back": (i) => Buffer.from("some short text " + (i & 255)).toString(),
  "Buffer: 48 bytes as Base64": () => small.toString("base64"),
  "Buffer: 256 KB as Base64": () => large.toString("base64"),
  "Buffer: 256 KB from Base64": () => Buffer.from(base64, "base64"),
  "Buffer: 256 KB as hex": () => large.toString("hex"),
  "Buffer: 256 KB from hex": () => Buffer.from(hex, "hex"),
  "Buffer: encode 270 KB of UTF-8": () => Buffer.from(prose),
  "Buffer: decode 270 KB of UTF-8": () => utf8.toString(),
  "Buffer: concat and search": () => Buffer.concat([small, small, small]).indexOf("none"),
  "Buffer: write and read an integer": (i) => small.readUInt32BE(small.writeUInt32LE(i, i & 31) - 4),
  "URL: parse": (i) => new URL(`https://example.com/docs/page-${i & 255}.html?a=1#top`).pathname,
  "URL: resolve": () => new URL("../c d", "https://example.com/a/b/").href,
  "URL: search parameters": () => new URLSearchParams("a=1&b=two+words&c=%C3%A9").toString(),
  "Intl: format a number": (i) => numbers.format(i * 1.5),
  "Intl: format a date": (i) => dates.format(i * 1e7),
  "Intl: compare": (i) => collator.compare("ärlig", i & 1 ? "zebra" : "Ärlig"),
};

// The best of five batches, each long enough for the clock.
function time(turn) {
  const batch = (count) => {
    const start = performance.now();
    for (let i = 0; i < count; i++) globalThis.sink = turn(i);
    return performance.now() - start;
  };
  let count = 1;
  while (batch(count) < 30) count *= 2;
  return (Math.min(...Array.from({ length: 5 }, () => batch(count))) / count) * 1e6;
}

console.log(JSON.stringify(Object.fromEntries(Object.entries(cases).map(([name, turn]) => [name, time(turn)]))));
fs.rmSync(root, { recursive: true });
