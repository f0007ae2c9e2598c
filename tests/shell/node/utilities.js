const { show } = require("./support.cjs");
const assert = require("assert");
const crypto = require("crypto");
const util = require("util");
const cycle = { a: [1, { b: new Set([1]) }] };
cycle.self = cycle;
show(
  () => util.inspect(cycle, { depth: null, colors: true }),
  () => util.inspect({ b: 1, a: new Map([[1, 2]]) }, { compact: false, sorted: true }),
  () => [new Map([[1, 2]]).entries(), new Set("ab").values(), util.format("%s %d %j %O%%", [1], "2", cycle, "x", 5)],
  () => Object.keys(util.types).filter((name) => /Map|Date|Uint8|Error/.test(name) && [new Map(), Buffer.of()].some(util.types[name])).sort(),
  () => util.parseArgs({ args: ["-vo", "x", "y"], options: { v: { type: "boolean" }, out: { type: "string", short: "o" } }, allowPositionals: true }),
  () => util.parseArgs({ args: ["--x"] }), () => util.stripVTControlCharacters("\x1b[1;31ma\x1b[0m"),
  () => assert.deepStrictEqual(cycle, structuredClone(cycle)), () => assert.deepEqual([1], ["1"]), () => assert.deepStrictEqual([1], ["1"]),
  () => assert.deepStrictEqual(new Set([{}, [1]]), new Set([[1], {}])), () => assert.strict.equal(0, -0), () => assert(0),
  () => assert.throws(() => null.x, TypeError), () => assert.throws(() => {}), () => assert.throws(() => null.x, { message: /nope/ }),
  () => ["md5", "sha1", "sha256", "SHA-512", "sha3-256"].map((name) => crypto.createHash(name).update("é").copy().update(Buffer.of(1)).digest("base64")),
  () => crypto.createHmac("sha256", "k".repeat(99)).update("ff", "hex").digest("hex"), () => crypto.createHash("none"),
  () => [crypto.randomBytes(5).length, crypto.randomInt(7, 8), crypto.randomUUID().length],
  () => [require("os").EOL, require("os").type(), require("tty").isatty(99), (process.env.X = 1), process.env.X],
  () => [require("vm").runInThisContext("1 + 1"), require("querystring").parse("a=1&a=%20")],
);
util.promisify(setImmediate)(3).then(console.log);
