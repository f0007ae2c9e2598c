// Past each limit of docs/limits.md a script ends with a clear error, and its profile is written.
// Each runs under a cap on memory and CPU time, which ends it with a signal if it runs away.
//
//   node tests/limits/limits_test.cjs TICKVM
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");

const tickvm = path.resolve(process.argv[2]);
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "tickvm-"));
process.on("exit", () => fs.rmSync(cwd, { recursive: true }));

const CAPS = [`--as=${2 ** 30}`, "--cpu=60", "--core=0"];
const PROFILE = ["--cpu-prof", "--cpu-prof-name=out.folded"];

function runCapped(source, flags = ["--max-heap-size=32"]) {
  const profile = path.join(cwd, "out.folded");
  fs.rmSync(profile, { force: true });
  const run = spawnSync("prlimit", [...CAPS, tickvm, ...flags, ...PROFILE, "-"],
    { cwd, input: source, encoding: "utf8" });
  assert.equal(run.signal, null, run.stderr);
  assert.ok(fs.existsSync(profile), "no profile was written");
  return run;
}

function refuses(message, scripts) {
  for (const [name, source] of Object.entries(scripts)) {
    test(`${name}: ${message}`, () => {
      const { status, stderr } = runCapped(source);
      assert.equal(status, 1);
      assert.ok(stderr.includes(message), stderr.slice(0, 500));
    });
  }
}

const wrapped = (first, next) => `let x = ${first}; for (let i = 0; i < 1e5; i++) x = ${next};`;

refuses("RangeError: Maximum call stack size exceeded", {
  "calls": "(function f() { f(); })()",
  "constructors": "new (class A { a = new A(); })()",
  "getters": "({ get a() { return this.a; } }).a",
  "setters": "({ set a(v) { this.a = v; } }).a = 1",
  "callbacks of built-ins": "(function f() { [1].map(f); })()",
  "conversions": "+{ valueOf() { return +this; } }",
  "replacers": "(function f() { 'a'.replace(/a/, f); })()",
  "generators": "[...(function* g() { yield* g(); })()]",
  "async functions": "(async function f() { await f(); })()",
  "eval": "const s = '(0, eval)(s)'; eval(s)",
  "bound functions": wrapped("Math.abs", "Object.defineProperty(x.bind(), 'name', { value: '' })") + "x()",
  "reading through proxies": wrapped("{}", "new Proxy(x, {})") + "x.a",
  "listing through proxies": wrapped("{}", "new Proxy(x, {})") + "Object.keys(x)",
  "calling through proxies": wrapped("Object", "new Proxy(x, {})") + "new x()",
  "joining nested arrays": wrapped("[]", "[x]") + "String(x)",
  "flattening nested arrays": wrapped("[]", "[x]") + "x.flat(Infinity)",
  "JSON.stringify": wrapped("[]", "[x]") + "JSON.stringify(x)",
  "toJSON": "JSON.stringify({ toJSON() { return [this]; } })",
  "JSON.parse": "JSON.parse('['.repeat(1e6))",
  "nested source": "[".repeat(1e6),
  "spread arguments": "Math.max(...new Array(1e6).fill(0))",
});

refuses("SyntaxError: Invalid regular expression", {
  "nested groups": "RegExp('('.repeat(1e5) + ')'.repeat(1e5))",
  "a long pattern": "RegExp('a'.repeat(2 ** 21))",
});

refuses("RangeError: Regular expression needs more than 256 MB", {
  "backtracking": "/^(?:(a)|(b)|ab)*c/.test('ab'.repeat(1e7))",
});

const COMPILE_ONE = "const body = 'var x = 0;' + 'x = x * a + a;'.repeat(20000), kept = [];" +
  "function compileOne() { const f = Function('a', body); f(0); return f; }";
const ROOMY_HEAP = ["--max-heap-size=128", "--no-jit"];

test("live bytecode: RangeError: Too much code", () => {
  const { status, stderr } = runCapped(COMPILE_ONE + "for (;;) kept.push(compileOne());", ROOMY_HEAP);
  assert.equal(status, 1);
  assert.match(stderr, /RangeError: Too much code: bytecode is limited to 32 MB/);
});

test("dead bytecode makes room for more, also beside a large live heap", () => {
  const { status, stderr } = runCapped(
    COMPILE_ONE + "kept.push(new ArrayBuffer(6e7)); for (let i = 0; i < 120; i++) compileOne();", ROOMY_HEAP);
  assert.equal(status, 0, stderr);
});

const MEGABYTE = "const text = 'x'.repeat(2 ** 20);";

refuses("RangeError: Invalid string length", {
  "doubling": "for (let s = 'x'; ; ) s += s;",
  "repeat": "'x'.repeat(2 ** 29)",
  "padEnd": "''.padEnd(2 ** 29)",
  "joining holes": "new Array(2 ** 30).join('x')",
  "joining strings": MEGABYTE + "new Array(1e4).fill(text).join('')",
  "replacing a pattern": MEGABYTE + "text.replace(/x/g, text)",
  "replacing by a function": MEGABYTE + "text.replace(/x/g, () => text)",
  "replacing text": MEGABYTE + "text.replaceAll('x', text)",
  "a long substitution": MEGABYTE + "text.replace(/x+/, '$&'.repeat(1e4))",
  "String.raw": MEGABYTE + "String.raw({ raw: new Array(1e4).fill(text) })",
  "Function's parameters": MEGABYTE + "Function(...new Array(1e4).fill(text))",
  "JSON.stringify of strings": MEGABYTE + "JSON.stringify(new Array(1e4).fill(text))",
  "JSON.stringify of holes": "JSON.stringify(new Array(2 ** 32 - 1))",
});

refuses("RangeError: Invalid array length", {
  "the constructor": "new Array(2 ** 32)",
  "the length": "[].length = 2 ** 32",
  "push": "new Array(2 ** 32 - 1).push(1)",
});

refuses("RangeError: Array buffer allocation failed", {
  "a buffer": "new ArrayBuffer(2 ** 26)",
  "a typed array": "new Float64Array(2 ** 40)",
});

refuses("RangeError: Maximum BigInt size exceeded", {
  "squaring": "for (let n = 3n; ; ) n *= n;",
  "a power": "7n ** 10000000000n",
  "a shift": "1n << 10000000000n",
  "digits": "BigInt('9'.repeat(1e7))",
});

refuses("RangeError: Too many", {
  "the keys of a typed array": "Object.keys(new Uint8Array(3e7))",
  "the keys of a string": "Object.keys('x'.repeat(3e7))",
  "sorting a typed array": "new Uint8Array(3e7).sort(() => 0)",
});

const hoarding = (item) => `for (const all = []; ; ) all.push(${item});`;

refuses("Out of memory: the heap is limited to 32 MB", {
  "elements": hoarding("0"),
  "objects": hoarding("{}"),
  "strings": hoarding("'x'.repeat(1e6)"),
  "symbols": hoarding("Symbol()"),
  "large buffers": hoarding("new Uint8Array(1e6).fill(1)"),
  "small buffers": hoarding("new ArrayBuffer(8)"),
  "patterns": hoarding("RegExp('a' + all.length)"),
  "functions": hoarding("Function('return ' + all.length)"),
  "source text": MEGABYTE + hoarding("Function('//' + text)"),
  "shapes": hoarding("{ ['key' + all.length]: 0 }"),
  "a Set": "for (const set = new Set(); ; ) set.add(set.size);",
  "timers": "for (;;) setTimeout(Object)",
  "jobs": "for (;;) Promise.resolve().then(Object);",
  "an endless iterator": "[...(function* () { for (;;) yield 0; })()]",
  "filling": "new Array(2 ** 32 - 1).fill(0)",
  "Array.from": "Array.from({ length: 2 ** 32 - 1 })",
  "splitting": "'x'.repeat(3e7).split('')",
  "JSON": "JSON.parse('[' + '{},'.repeat(5e6) + '0]')",
  "searching ropes": "const text = 'x'.repeat(1e7); Array.from({ length: 500 }, () => text + 'a').indexOf(text + 'b')",
});

test("a cap on the address space lowers the heap's limit", () => {
  const { status, stderr } = runCapped(hoarding("0"), []);
  assert.equal(status, 1);
  assert.match(stderr, /Out of memory: the heap is limited to 192 MB/);
});

test("under any cap on the address space, a hoarding script ends with an error", () => {
  const messages = new Set();
  for (const megabytes of [100, 140, 170, 200, 300]) {
    const { status, stderr } = spawnSync("prlimit", [`--as=${megabytes * 2 ** 20}`, "--core=0", tickvm, "-"],
      { input: hoarding("{}"), encoding: "utf8" });
    assert.equal(status, 1, `${megabytes} MB: ${stderr}`);
    messages.add(/not enough memory for a VM|Out of memory: the heap/.exec(stderr)?.[0]);
  }
  assert.deepEqual([...messages], ["not enough memory for a VM", "Out of memory: the heap"]);
});

test("garbage does not count towards the heap's limit", () => {
  const { status, stdout } = runCapped(`${MEGABYTE}
    for (let i = 0; i < 1500; i++) new Uint8Array(2 ** 20), text.repeat(2);
    for (let i = 0; i < 100; i++) Function('//' + text);
    console.log('done');`);
  assert.deepEqual([status, stdout], [0, "done\n"]);
});
