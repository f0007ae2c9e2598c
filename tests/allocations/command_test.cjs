// `tickvm --heap-prof` and tickproc from outside.
//
//   node tests/allocations/command_test.cjs TICKVM TICKPROC
"use strict";
const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");
const zlib = require("node:zlib");

const [tickvm, tickproc] = process.argv.slice(2).map((file) => path.resolve(file));
const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tickvm-")));
process.on("exit", () => fs.rmSync(cwd, { recursive: true }));

const run = (command, ...args) => spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
function succeed(command, ...args) {
  const { status, stdout, stderr } = run(command, ...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

// Buffers this much larger than the interval are all sampled, so the answers are exact.
const PROGRAM = `globalThis.kept = [];
function leak() { kept.push(new ArrayBuffer(20e6)); }
function busy() { globalThis.last = new ArrayBuffer(20e6); globalThis.last = null; }
for (let i = 0; i < 3; i++) { busy(); busy(); leak(); }
`;
fs.writeFileSync(path.join(cwd, "app.js"), PROGRAM);

// The megabytes, to the nearest ten, at and under the functions of this name.
function megabytesOf(file, name) {
  let bytes = 0;
  for (const pending = [[JSON.parse(read(file)).head, false]]; pending.length; ) {
    const [node, isUnder] = pending.pop();
    const counts = isUnder || node.callFrame.functionName === name;
    if (counts) bytes += node.selfSize;
    for (const child of node.children) pending.push([child, counts]);
  }
  return Math.round(bytes / 1e7) * 10;
}
const leakAndBusy = (file) => [megabytesOf(file, "leak"), megabytesOf(file, "busy")];

test("has Node's name and format, and shows live bytes unless told", () => {
  succeed(tickvm, "--heap-prof", "--heap-prof-dir=made/here", "app.js");
  const [name] = fs.readdirSync(path.join(cwd, "made/here"));
  assert.match(name, /^Heap\.\d{8}\.\d{6}\.\d+\.0\.001\.heapprofile$/);
  assert.deepEqual(leakAndBusy(`made/here/${name}`), [60, 0]);
  succeed(tickvm, "--heap-prof", "--heap-prof-kind=allocated", "--heap-prof-name=all.heapprofile", "--cpu-prof", "app.js");
  assert.deepEqual(leakAndBusy("all.heapprofile"), [60, 120]);
});

test("writes folded stacks in bytes", () => {
  succeed(tickvm, "--heap-prof", "--heap-prof-name=out.folded", "app.js");
  assert.match(read("out.folded"), /;leak app\.js:2;ArrayBuffer 6\d{7}\n/);
});

test("is written after an exception, process.exit and a signal", async () => {
  for (const [ending, status] of [["throw new Error('x')", 1], ["process.exit(3)", 3]]) {
    assert.equal(run(tickvm, "--heap-prof", `--heap-prof-name=${status}.heapprofile`, "-e", PROGRAM + ending).status, status);
    assert.deepEqual(leakAndBusy(`${status}.heapprofile`), [60, 0]);
  }
  const child = spawn(tickvm, ["--heap-prof", "--heap-prof-name=killed.heapprofile", "-e", `${PROGRAM}console.log(); for (;;);`], { cwd });
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [null, "SIGTERM"]);
  assert.equal(megabytesOf("killed.heapprofile", "leak"), 60);
});

// Runs `code` as a file of this name, and gives the run's outcome with the live megabytes of `leak` and `busy`.
function profileFile(name, code, ...options) {
  fs.writeFileSync(path.join(cwd, name), code);
  const outcome = run(tickvm, "--heap-prof", "--heap-prof-name=top.heapprofile", ...options, name);
  return { ...outcome, megabytes: leakAndBusy("top.heapprofile") };
}

test("counts what only top-level variables hold, however the top level ends", () => {
  const code = `const inClosure = []; let plain = [], text;
function leak() { return new ArrayBuffer(20e6); }
function busy() { return new ArrayBuffer(20e6); }
(() => inClosure.push(leak()))();
for (let i = 0; i < 2; i++) { text = busy(); plain.push(leak()); }
text = "a" + plain.length;
`;
  for (const [name, ending, status, ...options] of [
    ["top.cjs", "", 0],
    ["top.cjs", "return;", 0, "--always-jit"],
    ["top.cjs", "throw new Error('x');", 1],
    ["top.cjs", "null.x;", 1, "--always-jit"],
    ["top.cjs", "setTimeout(() => {});", 0, "--require=fs"],
    ["top.mjs", "", 0],
    ["top.mjs", "await 0; throw 1;", 1, "--always-jit"],
    ["top.js", "", 0, "--script"],
  ]) {
    const outcome = profileFile(name, code + ending, ...options);
    assert.deepEqual([outcome.status, outcome.megabytes], [status, [60, 0]], `${name} ${ending}`);
    if (status !== 0) assert.equal(outcome.stderr, run(tickvm, ...options, name).stderr);
  }
});

test("lets top-level variables die while the program goes on, unless a closure needs them", () => {
  const code = `function leak() { return new ArrayBuffer(20e6); }
function busy() { return new ArrayBuffer(20e6); }
${Array.from({ length: 200 }, (_, i) => `const name${i} = Object.keys({ ["key" + ${i}]: 0 })[0];`).join("")}
const kept = [], dropped = busy(), weak = new WeakRef(dropped);
setTimeout(() => { kept.push(leak()); gc(); console.log(weak.deref()); });
`;
  for (const name of ["top.cjs", "top.mjs"]) {
    const { stdout, megabytes } = profileFile(name, code, "--expose-gc");
    assert.deepEqual([stdout, megabytes], ["undefined\n", [20, 0]]);
  }
});

test("gzips a name that ends in .gz, and says what an unknown ending gets", () => {
  const unzip = (name) => zlib.gunzipSync(fs.readFileSync(path.join(cwd, name))).toString();
  const names = (heap, cpu) => ["--heap-prof", `--heap-prof-name=${heap}`, "--cpu-prof", `--cpu-prof-name=${cpu}`, "app.js"];
  assert.equal(run(tickvm, ...names("a.folded.gz", "b.gz")).stderr, "");
  assert.match(unzip("a.folded.gz"), /;leak app\.js:2;/);
  assert.ok(JSON.parse(unzip("b.gz")).nodes);
  const { stderr } = run(tickvm, ...names("a.svg", "b.txt"));
  assert.match(stderr, /a\.svg will hold the JSON of a \.heapprofile\n.*b\.txt will hold the JSON of a \.cpuprofile/);
  assert.deepEqual(leakAndBusy("a.svg"), [60, 0]);
});

test("shows the command's own C++ only when asked", () => {
  const stacks = (...options) => succeed(tickvm, ...options, "--heap-prof", "--heap-prof-interval=1", "--heap-prof-name=cpp.folded", "-e", "process") + read("cpp.folded");
  assert.doesNotMatch(stacks(), /::/);
  assert.match(stacks("--prof-vm-frames"), /shell::/);
});

test("v8.getHeapStatistics has Node's members, and counts a buffer", () => {
  const code = "const before = v8.getHeapStatistics(), kept = new ArrayBuffer(20e6); JSON.stringify([before, v8.getHeapStatistics()])";
  const [before, after] = JSON.parse(succeed(tickvm, "--max-heap-size=64", "-p", code));
  for (const key of Object.keys(require("node:v8").getHeapStatistics())) assert.equal(typeof after[key], "number", key);
  assert.equal(after.heap_size_limit, 64 << 20);
  for (const key of ["used_heap_size", "external_memory", "total_allocated_bytes"]) {
    assert.equal(Math.round((after[key] - before[key]) / 1e7), 2, key);
  }
});

test("at the heap's limit, shows what the failed call held", () => {
  const code = "function hoard() { for (let list = null; ; ) list = {list, text: 'x'.repeat(500)}; } hoard();";
  const { status, stderr } = run(tickvm, "--max-heap-size=64", "--heap-prof", "--heap-prof-interval=8192", "--heap-prof-name=full.heapprofile", "-e", code);
  assert.equal(status, 1);
  assert.match(stderr, /Out of memory/);
  assert.ok(megabytesOf("full.heapprofile", "hoard") >= 60);
});

test("keeps a stack 5,000 deep", () => {
  const code = "function down(n) { if (n) down(n - 1); else globalThis.kept = new ArrayBuffer(20e6); } down(4999);";
  succeed(tickvm, "--heap-prof", "--heap-prof-name=deep.heapprofile", "-e", code);
  const lines = succeed(tickproc, "--format=folded", "deep.heapprofile").split("\n");
  assert.equal(lines.find((line) => / 2\d{7}$/.test(line)).match(/;down /g).length, 5000);
});

test("refuses what it could not write, before the script runs", () => {
  for (const [args, status, message] of [
    [["--heap-prof", "--heap-prof-name=a.cpuprofile"], 1, /cannot hold an allocation profile/],
    [["--heap-prof", "--heap-prof-name=app.js"], 1, /it is the script/],
    [["--heap-prof", "--heap-prof-interval=0"], 9, /from 1 to/],
    [["--heap-prof", "--heap-prof-kind=dead"], 9, /neither live nor allocated/],
    [["--heap-prof-name=a.html"], 9, /requires --heap-prof/],
  ]) {
    const outcome = run(tickvm, ...args, "app.js");
    assert.equal(outcome.status, status);
    assert.match(outcome.stderr, message);
  }
});

test("tickproc shows either kind of ours, by function, type and line", () => {
  succeed(tickvm, "--heap-prof", "--heap-prof-name=ours.heapprofile", "app.js");
  const live = succeed(tickproc, "ours.heapprofile");
  assert.match(live, /6\d\.\d\d MB alive/);
  assert.match(live, /self bytes.*\n.*\n +6\d\.\d .* leak app\.js:2/);
  assert.match(live, /built-ins.*\n.*\n +6\d\.\d +\S+% +ArrayBuffer/);
  assert.match(live, / 60\.0 +\S+% +\(buffer data\)/);
  assert.match(succeed(tickproc, "--heap-prof-kind=allocated", "--annotate=app.js", "ours.heapprofile"), /self kB total kB[^]* 12\d{4} +12\d{4} +3 {2}function busy/);
  succeed(tickvm, "--heap-prof", "--heap-prof-name=none.heapprofile", "-e", "0");
  assert.match(succeed(tickproc, "--compare", "none.heapprofile", "ours.heapprofile"), /Own live megabytes[^]*More:\n.* leak app\.js:2/);
  succeed(tickvm, "--cpu-prof", "--cpu-prof-name=time.cpuprofile", "app.js");
  assert.match(run(tickproc, "ours.heapprofile", "time.cpuprofile").stderr, /measures time, and one bytes/);
});

test("tickproc gives a margin of error, which is none for exact counts", () => {
  const code = "globalThis.kept = []; function leak() { for (let i = 0; i < 1e6; i++) kept.push({ i }); } leak();";
  succeed(tickvm, "--heap-prof", "--heap-prof-name=margin.heapprofile", "-e", code);
  const [bytes, margin, count] = succeed(tickproc, "--label=object=Object", "margin.heapprofile").match(/([\d.]+) .B alive.* \+\/- ([\d.]+) .* from (\d+) /).slice(1);
  assert.ok(Math.abs(margin / bytes - 1.96 / Math.sqrt(count)) < 0.01);
  assert.match(succeed(tickproc, "--label=object=(buffer data)", "ours.heapprofile"), /\+\/- 0\.00 at 95%/);
});

test("tickproc says so when nothing is alive to annotate", () => {
  succeed(tickvm, "--heap-prof", `--heap-prof-interval=${2 ** 40}`, "--heap-prof-name=empty.heapprofile", "-e", "0");
  assert.match(run(tickproc, "--annotate=app.js", "empty.heapprofile").stderr, /no sampled object was alive at the end/);
});

test("tickproc reads Node's, and claims only what that can tell", () => {
  const code = "function leak() { return globalThis.kept = Array.from({length: 1e6}, (_, i) => ({i})); } leak();";
  succeed(process.execPath, "--heap-prof", "--heap-prof-name=node.heapprofile", "-e", code);
  const sum = (node) => node.children.reduce((bytes, child) => bytes + sum(child), node.selfSize);
  const megabytes = (sum(JSON.parse(read("node.heapprofile")).head) / 1e6).toFixed(2);
  const report = succeed(tickproc, "node.heapprofile");
  assert.ok(report.includes(`${megabytes} MB alive`) && report.includes(" leak "), report);
  assert.match(run(tickproc, "--heap-prof-kind=allocated", "node.heapprofile").stderr, /does not tell of allocated bytes/);
});
