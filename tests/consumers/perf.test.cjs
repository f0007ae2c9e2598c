// Linux perf names generated code from the jitdump. The kernel must allow perf_event_open.
const assert = require('assert/strict');
const fs = require('fs');
const { test } = require('node:test');
const { TICKVM, bundle, program, run, scratch, sum } = require('./support.cjs');

const perf = (...args) => run('perf', '--buildid-dir', scratch('ids'), ...args);

// Pairs of name and samples, heaviest first.
function report(data, key) {
  const rows = perf('report', '-i', data, '--stdio', '--quiet', `--fields=sample,${key}`, `--sort=sample,${key}`);
  return Array.from(rows.matchAll(/^ *(\d+) +(?:\[.\] )?(.*?) *$/gm), ([, samples, name]) => [name, Number(samples)])
    .sort((a, b) => b[1] - a[1]);
}

const total = (rows) => sum(rows.map(([, samples]) => samples));

// Returns the name of the recording, with the generated code put in.
function record(name, ...args) {
  perf('record', '-k', 'mono', '-e', 'cpu-clock:u', '-F', '1000', '-o', `${name}.raw`, TICKVM, '--perf-prof', ...args);
  perf('inject', '--jit', '-i', `${name}.raw`, '-o', name);
  assert.equal(total(report(name, 'comm')), total(report(`${name}.raw`, 'comm')));
  return name;
}

test('names functions and lines', () => {
  const data = record('workload', program('workload.js'));
  assert.equal(report(data, 'sym')[0][0], `JS:^hottest ${program('workload.js')}:2:17`);
  assert.equal(report(data, 'srcline')[0][0], 'workload.js:4');
});

function checkTopIsNamed(data, name) {
  const rows = report(data, 'sym');
  assert.match(rows[0][0], name);
  assert.ok(total(rows.filter(([symbol]) => symbol.startsWith('0x'))) < 0.03 * total(rows));
}

test("names the interpreter's code", () =>
  checkTopIsNamed(record('interpreted', '--no-jit', program('workload.js')), /^tickvm_handler_\w+$/));

test("names a regular expression's code", () =>
  checkTopIsNamed(record('pattern', program('pattern.js')), /^RegExp: \^\(\?:a\+\)\+b$/));

test('follows source maps', () => {
  const data = record('mapped', bundle('linked'));
  assert.equal(report(data, 'sym')[0][0], `JS:^Polygon.area ${program('shapes.ts')}:8:3`);
  assert.equal(report(data, 'srcline')[0][0], 'shapes.ts:10');
});

function countMoves() {
  const MOVE = 1;
  let moves = 0;
  for (const name of fs.readdirSync(scratch('.')).filter((file) => file.endsWith('.dump'))) {
    const dump = fs.readFileSync(scratch(name));
    for (let at = dump.readUInt32LE(8); at < dump.length; at += dump.readUInt32LE(at + 4)) {
      if (dump.readUInt32LE(at) === MOVE) moves++;
    }
  }
  return moves;
}

test('follows code that the collector moves', () => {
  const earlierMoves = countMoves();
  const rows = report(record('moving', '--always-jit', '--max-heap-size=64', program('moving.js')), 'sym');
  assert.ok(countMoves() > earlierMoves);
  const inScripts = rows.filter(([name]) => name.startsWith('JS:') || name.startsWith('0x'));
  assert.match(inScripts[0][0], /^JS:\^survivor /);
  assert.ok(inScripts[0][1] > 0.9 * total(inScripts));
});
