// The `tickvm` command from outside: its command line, files, messages and ways of ending.
//
//   node tests/shell/shell_test.cjs TICKVM
"use strict";
const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");

const tickvm = path.resolve(process.argv[2]);
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tickvm-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

// A new directory that holds `files`, in which to run the command.
function project(files) {
  const cwd = fs.mkdtempSync(scratch + "/");
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  return {
    list: (directory = ".") => fs.readdirSync(path.join(cwd, directory)).sort(),
    read: (name) => fs.readFileSync(path.join(cwd, name), "utf8"),
    start: (args) => spawn(tickvm, args, { cwd }),
    run(args, input = "") {
      const { status, stdout, stderr } = spawnSync(tickvm, args, { cwd, input, encoding: "utf8" });
      return { status, out: stdout.replaceAll(cwd, "."), err: stderr.replaceAll(cwd, ".") };
    },
  };
}

// Counts turns rather than time, so that it uses as much CPU on a loaded machine.
const SPIN = "function spin() { let h = 0; for (let i = 0; i < 2e7; i++) h = (h + i) | 0; } spin();";
const PROFILE = ["--cpu-prof", "--cpu-prof-name=out.cpuprofile"];

function assertProfiledSpin(text) {
  assert.ok(JSON.parse(text).nodes.some((node) => node.callFrame.functionName === "spin"));
}

test("a BOM, CRLF, a #! line and a non-ASCII path keep lines and columns", () => {
  const lines = ["#!/usr/bin/env tickvm", "console.log(`a", "b`.length);", "'é😀'; throw new Error('x');"];
  for (const name of ["plain.js", "dír 名/ü #1.js", "module.mjs", "common.cjs"]) {
    for (const text of [lines.join("\n"), "\ufeff" + lines.join("\r\n")]) {
      const { status, out, err } = project({ [name]: text }).run([name]);
      assert.deepEqual([status, out], [1, "3\n"]);
      assert.ok(err.includes(`./${name}:4:14`), err);
    }
  }
});

test("a syntax error gives the file, line, column and text, and nothing runs", () => {
  assert.deepEqual(project({ "a.js": "console.log(1);\r\nlet x = 1 +* 2;\r\n" }).run(["a.js"]), {
    status: 1,
    out: "",
    err: "./a.js:2:12\nlet x = 1 +* 2;\n           ^\nSyntaxError: Unexpected token '*'\n",
  });
  const { err } = project({ "a.js": "require('./b')", "b.js": "\n  )" }).run(["a.js"]);
  assert.match(err, /^\.\/b\.js:2:3\n {2}\)\n {2}\^\nSyntaxError/);
});

test("a UTF-16 script is refused as such", () => {
  const { status, err } = project({ "a.js": Buffer.from("\ufeff1", "utf16le") }).run(["a.js"]);
  assert.deepEqual([status, err], [1, "tickvm: a.js is UTF-16: save it as UTF-8\n"]);
});

test("a wrong command line is refused before the script runs", () => {
  const directory = project({ "a.js": "console.log('ran')" });
  for (const [args, message] of [
    [[], /name a script/],
    [["absent.js"], /cannot read absent\.js: No such file/],
    [["."], /cannot read \.: Is a directory/],
    [["--bogus", "a.js"], /unknown option --bogus/],
    [["--cpu-prof-name=x", "a.js"], /requires --cpu-prof/],
    [["--cpu-prof", "--cpu-prof-interval=-1", "a.js"], /'-1' is not a whole number from 20/],
    [["--cpu-prof", "--cpu-prof-format=gif", "a.js"], /gif/],
    [["--cpu-prof", "--cpu-prof-name=absent/x", "a.js"], /absent\/x.*No such file/],
    [["--cpu-prof", "--cpu-prof-dir=a.js/x", "a.js"], /cannot make the directory/],
    [["--prof", "--logfile=absent/x", "a.js"], /absent\/x.*No such file/],
    [["--prof", "--logfile=a.js", "a.js"], /it is the script/],
    [["--prof", "--logfile=", "a.js", "a.js"], /--logfile= needs a value/],
    [["--cpu-prof", "--cpu-prof-name=", "a.js"], /--cpu-prof-name= needs a value/],
    [["--prof-clock=moon", "a.js"], /neither cpu nor wall/],
    [["--max-heap-size=0", "a.js"], /from 4 to/],
    [["--no-jit", "--always-jit", "a.js"], /excludes/],
    [["--inspect=port", "a.js"], /port/],
  ]) {
    const { status, out, err } = directory.run(args);
    assert.ok(status > 0 && out === "", args.join(" "));
    assert.match(err, message);
  }
  assert.deepEqual(directory.list(), ["a.js"]);
});

test("what follows the script is the script's", () => {
  const directory = project({ "a.js": "console.log(process.argv.slice(1).join())" });
  assert.equal(directory.run(["--no-jit", "a.js", "--prof", "", "--", "-h"]).out, "./a.js,--prof,,--,-h\n");
  assert.equal(directory.run(["--", "a.js", "x"]).out, "./a.js,x\n");
});

test("standard input is a script, or a module with --module", () => {
  const directory = project({ "b.js": "exports.b = 2" });
  assert.equal(directory.run(["-"], "console.log(require('./b').b)").out, "2\n");
  assert.equal(directory.run(["--module", "-"], "import {b} from './b.js'; console.log(b)").out, "2\n");
});

test("a file is CommonJS whatever its text says, and a classic script with --script", () => {
  const directory = project({ "a.js": "// typeof require; require('fs')\nvar x = 1; console.log(globalThis.x, typeof module, typeof require)" });
  assert.equal(directory.run(["a.js"]).out, "undefined object function\n");
  assert.equal(directory.run(["a"]).out, "undefined object function\n");
  assert.equal(directory.run(["--script", "a.js"]).out, "1 undefined function\n");
});

test("-e, -p, --conditions and --require are as in Node", () => {
  const directory = project({
    "node_modules/p/package.json": { exports: { mine: "./mine.js", default: "./other.js" } },
    "node_modules/p/mine.js": "module.exports = 'mine'",
    "first.js": "globalThis.first = 1",
  });
  assert.equal(directory.run(["-p", "[path.sep, process.argv.slice(1)]", "a"]).out, "[ '/', [ 'a' ] ]\n");
  assert.equal(directory.run(["-C", "mine", "-e", "import p from 'p'; console.log(p)"]).out, "mine\n");
  assert.equal(directory.run(["-r", "./first", "-p", "first"]).out, "1\n");
});

test("a failed import names the importing file, and a module's syntax error is its own", () => {
  const directory = project({ "a.mjs": "import 'absent'", "b.js": "import 'fs';\nlet 1" });
  assert.match(directory.run(["a.mjs"]).err, /ERR_MODULE_NOT_FOUND.*'absent' imported from \.\/a\.mjs/);
  assert.match(directory.run(["b.js"]).err, /b\.js:2:/);
});

test("process.stdin is a stream", () => {
  const { out } = project({ "a.mjs": "for await (const chunk of process.stdin) process.stdout.write(chunk)" }).run(["a.mjs"], "é\n");
  assert.equal(out, "é\n");
});

test("marks and measures are markers, and the library's frames are named node:", () => {
  const directory = project({ "a.js": `performance.mark("begun"); setTimeout(() => { ${SPIN} performance.measure("spun", "begun"); })` });
  directory.run(["--cpu-prof", "--cpu-prof-name=out.firefox.json", "a.js"]);
  for (const text of ['"begun"', '"spun"', "node:timers"]) assert.ok(directory.read("out.firefox.json").includes(text), text);
});

test("a .js script with `import` or `export` is a module", () => {
  const directory = project({
    "a.js": "import { b } from './b.js'; console.log(await b)",
    "b.js": "export const b = 2",
    "eval.js": "console.log('once'); eval('export {}')",
  });
  assert.equal(directory.run(["a.js"]).out, "2\n");
  assert.equal(directory.run(["eval.js"]).out, "once\n");
});

test("each way of ending has its status, and leaves the profile", () => {
  for (const [ending, expectedStatus, message] of [
    ["", 0, /^$/],
    ["process.exitCode = 4", 4, /^$/],
    ["try { process.exit(3) } finally { console.error('finally') }", 3, /^$/],
    ["throw {a: 1}", 1, /^Uncaught { a: 1 }\n$/],
    ["Promise.reject(new Error('lost'))", 1, /^Error: lost\n {4}at /],
    ["(function f() { f() })()", 1, /^RangeError: Maximum call stack size exceeded/],
    ["for (let list; ; ) list = [list]", 1, /Out of memory: the heap is limited to 16 MB/],
    ["await new Promise(() => {})", 13, /never settled/],
  ]) {
    const directory = project({ "a.mjs": SPIN + ending });
    const { status, err } = directory.run([...PROFILE, "--max-heap-size=16", "a.mjs"]);
    assert.equal(status, expectedStatus, ending);
    assert.match(err, message);
    assertProfiledSpin(directory.read("out.cpuprofile"));
  }
});

for (const signal of ["SIGINT", "SIGTERM", "SIGALRM"]) {
  for (const [state, wait] of [["busy", "for (;;);"], ["waiting", "setTimeout(() => {}, 1e6)"]]) {
    test(`${signal} ends a ${state} run and leaves the profile`, async () => {
      const directory = project({ "a.js": SPIN + "console.log('ready');" + wait });
      const child = directory.start([...PROFILE, "a.js"]);
      await once(child.stdout, "data");
      child.kill(signal);
      assert.deepEqual(await once(child, "exit"), [null, signal]);
      assertProfiledSpin(directory.read("out.cpuprofile"));
    });
  }
}

test("a closed standard output ends the run and leaves the profile", async () => {
  const directory = project({ "a.js": SPIN + "for (;;) console.log('more')" });
  const child = directory.start([...PROFILE, "a.js"]);
  child.stdout.destroy();
  assert.deepEqual(await once(child, "exit"), [null, "SIGPIPE"]);
  assertProfiledSpin(directory.read("out.cpuprofile"));
});

test("with its streams closed, a script's output stays out of the log", () => {
  const log = path.join(scratch, "closed.log");
  const { status } = spawnSync("sh", ["-c", '"$@" >&- 2>&-', "sh", tickvm, "--prof", `--logfile=${log}`, "-"],
    { input: "console.log('str' + 'ay'); console.error('str' + 'ay')" });
  assert.equal(status, 0);
  assert.doesNotMatch(fs.readFileSync(log, "utf8"), /stray/);
});

test("a profile does not replace the run's own log", () => {
  const { status, out, err } = project({ "a.js": "console.log('ran')" })
    .run(["--prof", "--logfile=out", "--cpu-prof", "--cpu-prof-name=./out", "a.js"]);
  assert.deepEqual([status, out], [1, ""]);
  assert.match(err, /another profile is writing \.\/out/);
});

test("a computed key names its function, unless the function has had several", () => {
  const { out } = project({ "a.js": `
    const name = () => new Error().stack.split("\\n")[2].match(/at (.*) \\(/)[1];
    const key = "k";
    class A {
      [key]() { return name(); }
      static get [key + 2]() { return name(); }
      [Symbol.iterator] = () => name();
    }
    const make = (key) => ({ [key]() { return name(); } })[key];
    const table = {};
    table[key] = () => name();
    console.log([new A().k(), A.k2, new A()[Symbol.iterator](), table.k(),
                 make("x")(), make("x")(), make("y")(), make("x")()].join());` }).run(["a.js"]);
  assert.equal(out, "A.k,A.get k2,A.[Symbol.iterator],table.<computed>,x,x,<computed>,<computed>\n");
});

test("profiles are named as in Node, and the name or a flag picks the format", () => {
  const directory = project({ "a.js": SPIN });
  directory.run(["--cpu-prof", "--cpu-prof-dir=x/y", "a.js"]);
  assert.match(directory.list("x/y").join(), /^CPU\.\d{8}\.\d{6}\.\d+\.0\.001\.cpuprofile$/);
  directory.run(["--cpu-prof", "--cpu-prof-dir=z", "--cpu-prof-name=${pid}.html", "a.js"]);
  assert.match(directory.list("z").join(), /^\d+\.html$/);
  assert.match(directory.read("z/" + directory.list("z")), /^<!doctype html>/i);
  directory.run(["--cpu-prof", "--cpu-prof-name=out", "--cpu-prof-format=folded", "a.js"]);
  assert.match(directory.read("out"), /spin.* \d+$/m);
});

test("--prof-process reports on the log of --prof", () => {
  const directory = project({ "a.js": SPIN });
  directory.run(["--prof", "a.js"]);
  const log = directory.list().find((name) => /^isolate-0x[0-9a-f]+-\d+-v8\.log$/.test(name));
  assert.match(directory.run(["--prof-process", log]).out, /\[JavaScript\]:[^[]*spin/);
});

test("the report has a hot regular expression's ticks under its pattern", () => {
  const directory = project({ "a.js": "const text = 'ab'.repeat(500); for (let i = 0; i < 100; i++) /(a|b)*[cd]/.test(text);" });
  directory.run(["--prof", "--logfile=log", "a.js"]);
  assert.match(directory.run(["--prof-process", "log"]).out, /\[JavaScript\]:\n.*\n.*RegExp: \(a\|b\)/);
});

test("with async stacks, a handler of `then` is under the function that awaits it", () => {
  const directory = project({
    "a.js": `async function main() { await Promise.resolve().then(function handler() { ${SPIN} }); } main();`,
  });
  directory.run(["--cpu-prof", "--cpu-prof-name=out.folded", "--prof-async-stacks", "a.js"]);
  assert.match(directory.read("out.folded"), /^main [^;]*;handler [^;]*;spin /m);
});

test("with async stacks, a function that awaits is on the line of its `await`", () => {
  const directory = project({
    "a.mjs": `async function work() { await 0; ${SPIN} }
      async function main() {
        await 0;
        await work();
      }
      await main();`,
  });
  directory.run(["--prof", "--logfile=log", "--prof-async-stacks", "a.mjs"]);
  const { out } = directory.run(["--prof-process", "--annotate=a.mjs", "log"]);
  assert.match(out, /^ +\d+ +[1-9]\d* +4 +await work\(\);$/m);
  assert.match(out, /^ +\d+ +[1-9]\d* +6 +await main\(\);$/m);
});

test("a log's name may hold the process id, and the log is not overwritten by a slip", () => {
  const directory = project({ "a.js": "" });
  for (let run = 0; run < 2; run++) directory.run(["--prof", "--logfile=${pid}.log", "a.js"]);
  const logs = directory.list().filter((name) => /^\d+\.log$/.test(name));
  assert.equal(logs.length, 2);
  assert.match(directory.run(["--prof-process", "--output", ...logs]).err, /would overwrite the tick log/);
  assert.match(directory.read(logs[0]), /^v8-version,/);
});

test("a console.profile that is never ended is written at the exit", () => {
  const directory = project({ "a.js": `console.profile(); ${SPIN} process.exit(0)` });
  const [, name] = directory.run(["a.js"]).err.match(/wrote (.*)/);
  assertProfiledSpin(directory.read(name));
});

test("console.profileEnd writes a profile", () => {
  const directory = project({ "a.js": `console.profile("../t"); ${SPIN} console.profileEnd()` });
  const [, name] = directory.run(["a.js"]).err.match(/wrote (.*)/);
  assertProfiledSpin(directory.read(name));
});

test("scripts read and write files, and a failure names the file", () => {
  const directory = project({
    "in.txt": "é\r\n",
    "a.js": "writeFile('out.txt', readFile('in.txt').toUpperCase()); readFile('absent')",
  });
  assert.match(directory.run(["a.js"]).err, /^Error: cannot read absent: No such file/);
  assert.equal(directory.read("out.txt"), "É\r\n");
});

test("console.warn goes to standard error, and console.timeEnd prints a time", () => {
  const { out, err } = project({}).run(["-"], "console.warn('w'); console.time('t'); console.timeEnd('t')");
  assert.match(out, /^t: [\d.]+m?s\n$/);
  assert.equal(err, "w\n");
});

test("console.assert and console.trace go to standard error", () => {
  const { err } = project({}).run(["-"], "console.assert(0, '%d!', 1);\n(function f() { console.trace('t') })()");
  assert.match(err, /^Assertion failed: 1!\nTrace: t\n {4}at f \(\[stdin\]:2:/);
});

test("an absent module can be imported, and its use is an error that names it", () => {
  const { out, err } = project({}).run(["-"], "import { Agent, get } from 'node:http'; class A extends Agent {} console.log('ok'); get()");
  assert.equal(out, "ok\n");
  assert.match(err, /node:http\.get is not available/);
});

test("an absent module's data is Node's, or an error", () => {
  const data = "[http.STATUS_CODES[404], http.METHODS[0], http.maxHeaderSize, zlib.constants.Z_BEST_SPEED, dns.NODATA].join()";
  assert.equal(project({}).run(["-p", data]).out, "Not Found,ACL,16384,1,ENODATA\n");
  assert.match(project({}).run(["-p", "http.globalAgent.maxSockets"]).err, /globalAgent\.maxSockets is not available/);
});

test("Node's common options are taken", () => {
  const options = ["--expose-gc", "--no-warnings", "--max-old-space-size=8192"];
  assert.deepEqual(project({}).run([...options, "-p", "process.emitWarning('w'); gc()"]), { status: 0, out: "undefined\n", err: "" });
  const filling = "for (const all = []; ; ) all.push(new Array(1e5).fill(0))";
  assert.match(project({}).run(["--max_old_space_size=8", "-e", filling]).err, /limited to 8 MB/);
  const { out, err } = project({}).run(["--enable-source-maps", "-p", "typeof gc"]);
  assert.equal(out, "undefined\n");
  assert.match(err, /not to error stacks/);
});

test("the main module is whole, whichever part of it is used first", () => {
  const uses = {
    "require('util').inspect(module).split(' ')[0]": "Module",
    "(console.log(module), '')": /^Module \{\n {2}id: '\.'/,
    "module.parent": "null",
    "module.constructor._cache === require.cache && require.cache[__filename] === require.main": "true",
    "(module.require = (id) => id + '!', require('a') + Object.hasOwn(module, 'require'))": "a!true",
    "(require.extensions['.x'] = (m) => { m.exports = m.parent === module; }, require('./b.x'))": "true",
    "module instanceof require('module') && module.paths[0]": "./node_modules",
  };
  for (const [use, expected] of Object.entries(uses)) {
    const { out } = project({ "a.js": `console.log(${use})`, "b.x": "" }).run(["a.js"]);
    (typeof expected === "string" ? assert.equal : assert.match)(out.trim(), expected);
  }
});

test("packages are found by Node's rules", () => {
  const name = "module.exports = __filename.split('node_modules/').pop()";
  const directory = project({
    "node_modules/plain/index.js": name,
    "node_modules/main/package.json": "\ufeff" + JSON.stringify({ main: "lib" }),
    "node_modules/main/lib/index.js": name,
    "node_modules/@scope/dual/package.json": {
      exports: { ".": { import: "./m.mjs", require: "./c.js" }, "./x/*": "./deep/*.js", "./x/no": null },
      imports: { "#inner": "plain" },
    },
    "node_modules/@scope/dual/m.mjs": "export { default } from '#inner'",
    "node_modules/@scope/dual/c.js": name,
    "node_modules/@scope/dual/deep/y.js": name,
    "node_modules/@scope/dual/deep/no.js": name,
    "src/a.js": `
      for (const name of ["plain", "main", "@scope/dual", "@scope/dual/x/y"]) console.log(require(name));
      import("@scope/dual").then((exports) => {
        console.log(exports.default);
        require("@scope/dual/x/no");
      });`,
  });
  const { out, err } = directory.run(["src/a.js"]);
  assert.equal(out, "plain/index.js\nmain/lib/index.js\n@scope/dual/c.js\n@scope/dual/deep/y.js\nplain/index.js\n");
  assert.match(err, /'\.\/x\/no' is not defined by "exports"/);
});
