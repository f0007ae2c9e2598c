// Usage: node compare_with_node.cjs TICKPROC TICKVM
//
// Profiles several programs with the Node that runs this script, and one with tickvm, and checks that
// tickproc's output is that of `node --prof-process` under each flag. Where Node has a fault that
// docs/tickproc.md lists, Node alone gets a log or a tool that steers round it.
const assert = require('assert');
const { execFileSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');

const [tickproc, tickvm] = process.argv.slice(2).map((command) => path.resolve(command));
const nodeMajor = parseInt(process.versions.node, 10);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickproc-'));
process.on('exit', (status) => {
  if (status === 0) fs.rmSync(scratch, { recursive: true });
  else console.error(`The logs and reports are in ${scratch}`);
});
for (const reader of ['node', 'tickproc', 'tools']) fs.mkdirSync(path.join(scratch, reader));

function run(directory, program, args) {
  return execFileSync(program, args, {
    cwd: path.join(scratch, directory),
    env: { ...process.env, TOOL_OUTPUT_DIRECTORY: path.join(scratch, 'tools') },
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

// Of several `shared-library` lines with one start, Node believes the first and shortest.
function withLongestLibraries(lines) {
  const ranges = new Map();
  const rangeOf = (line) => line.split(',').slice(2, 4).map(Number);
  const isLibrary = (line) => line.startsWith('shared-library,');
  for (const [start, end] of lines.filter(isLibrary).map(rangeOf)) {
    ranges.set(start, Math.max(end, ranges.get(start) ?? 0));
  }
  return lines.filter((line) => !isLibrary(line) || ranges.get(rangeOf(line)[0]) === rangeOf(line)[1]);
}

// Node keeps functions and code in one map, and a function whose address is reused renames the code
// of the last. This gives each function an address of its own, where no code can be.
function withDistinctFunctions(lines) {
  const functions = new Map();
  let count = 0;
  return lines.flatMap((line) => {
    const fields = line.split(',');
    if (fields[0] === 'sfi-move') {
      if (functions.has(fields[1])) functions.set(fields[2], functions.get(fields[1]));
      functions.delete(fields[1]);
      return [];
    }
    if (fields[0] === 'code-creation' && fields.length === 9) {
      const [name, address] = fields.slice(6);
      if (functions.get(address)?.name !== name) {
        functions.set(address, { name, address: `0x${(2 ** 50 + ++count).toString(16)}` });
      }
      fields[7] = functions.get(address).address;
    }
    if (fields[0] === 'code-source-info') {
      fields[7] = fields[7].replace(/0x[0-9a-f]+/g, (old) => functions.get(old)?.address ?? old);
    }
    return [fields.join(',')];
  });
}

// Node drops the bits of a page number above 32, and so takes some code for part of a library.
function hasCodeThatNodeCannotSee(lines) {
  const records = lines.map((line) => line.split(',', 6));
  const libraries = records.filter(([type]) => type === 'shared-library').map((f) => [+f[2], +f[3]]);
  const collides = (address) =>
    libraries.some(([start, end]) => {
      const alias = start - (start % 2 ** 44) + (address % 2 ** 44);
      return alias >= start && alias < end + 4096 && (address < start || address >= end);
    });
  return records.some((f) => f[0] === 'code-creation' && (collides(+f[4]) || collides(+f[4] + +f[5])));
}

// V8 no longer writes the records that some flags work on, so they are put between the ticks.
function withTimers(lines) {
  const extras = ['current-time,0', 'active-runtime-timer,A', 'timer-event-start,T,0', 'active-runtime-timer,B'];
  let ticks = 0;
  return lines.flatMap((line) =>
    line.startsWith('tick,') && ++ticks % 20 === 0 ? [line, extras[(ticks / 20) % extras.length]] : [line]);
}

function makeLog(name, nodeFlags) {
  const log = `${name}.log`;
  const program = path.join(__dirname, 'programs', `${name}.cjs`);
  let lines;
  do {
    run('tickproc', process.execPath, ['--prof', '--prof-sampling-interval=250',
      '--no-logfile-per-isolate', `--logfile=${log}`, ...nodeFlags, program]);
    lines = withTimers(fs.readFileSync(path.join(scratch, 'tickproc', log), 'utf8').split('\n'));
  } while (hasCodeThatNodeCannotSee(lines));
  fs.writeFileSync(path.join(scratch, 'tickproc', log), lines.join('\n'));

  const forNode = withDistinctFunctions(withLongestLibraries(lines));
  fs.writeFileSync(path.join(scratch, 'node', log), forNode.join('\n'));
  return log;
}

// Without build ids, since with them tickproc names the functions of the vDSO and Node does not.
function makeTickvmLog() {
  const log = 'portable.log';
  const program = path.join(__dirname, 'programs', 'portable.js');
  run('tickproc', tickvm, ['--prof', '--prof-sampling-interval=250', `--logfile=${log}`, program]);
  const text = fs.readFileSync(path.join(scratch, 'tickproc', log), 'utf8').replace(/^build-id,.*\n/gm, '');
  for (const reader of ['node', 'tickproc']) fs.writeFileSync(path.join(scratch, reader, log), text);
  return log;
}

function outputs(log, flags) {
  const preload = path.join(__dirname, 'node_without_faults.cjs');
  // Node looks for separate debug files from version 24 on.
  const debugFiles = nodeMajor >= 24 ? [] : [`--debug-dir=${scratch}`];
  const theirs = run('node', process.execPath, ['-r', preload, '--prof-process', ...flags, log])
    .replace(/^Testing v8 version different.*\n/, '');
  const ours = run('tickproc', tickproc, [...debugFiles, ...flags, log]);
  fs.writeFileSync(path.join(scratch, 'node', 'output'), theirs);
  fs.writeFileSync(path.join(scratch, 'tickproc', 'output'), ours);
  return { theirs, ours };
}

function compareReports(log, flags) {
  const { theirs, ours } = outputs(log, flags);
  const expected = theirs.replaceAll('  NaN%', '  0.0%').replaceAll('Infinity%', '  0.0%').split('\n');
  const actual = ours.split('\n');
  for (let i = 0; i < Math.max(expected.length, actual.length); i++) {
    // Node calls some lone entry points TOTAL.
    const width = expected[i]?.endsWith('%  TOTAL') ? expected[i].length - 'TOTAL'.length : undefined;
    assert.strictEqual(actual[i]?.slice(0, width), expected[i]?.slice(0, width));
  }
  assert.match(actual[0], /\([1-9]\d* ticks/);
}

// Symbols that no tick names may differ in number, so indexes are replaced by what they stand for.
function resolved(json) {
  const { code, functions, ticks, scripts } = JSON.parse(json);
  return {
    code: code.filter(({ type }) => type === 'JS' || type === 'CODE'),
    functions: functions.map(({ name, codes }) => [name, codes.map((index) => code[index].tm)]),
    ticks: ticks.map(({ s, ...tick }) => ({
      ...tick,
      s: s.map((n, i) => (i % 2 === 0 && n >= 0 ? `${code[n].name} ${code[n].kind}` : n)),
    })),
    scripts: scripts.map((s) => s && [s.id, s.url, s.source]),
  };
}

function comparePreprocessed(log, flags) {
  const { theirs, ours } = outputs(log, flags);
  // Node 18 has an older name for baseline code.
  const expected = resolved(theirs.replaceAll('"kind": "Baseline"', '"kind": "Sparkplug"'));
  const actual = resolved(ours);
  for (const [part, items] of Object.entries(expected)) {
    assert.ok(items.length > 0, `no ${part}`);
    items.forEach((item, i) => assert.strictEqual(JSON.stringify(actual[part][i]), JSON.stringify(item)));
    assert.strictEqual(actual[part].length, items.length);
  }
}

const logs = [
  makeLog('compute', ['--log-deopt']),
  makeLog('text', []),
  makeLog('churn', ['--expose-gc', '--stress-compaction']),
];

// The milliseconds by which `share` of a log's ticks had been taken.
function timeOfShare(log, share) {
  const ticks = fs.readFileSync(path.join(scratch, 'tickproc', log), 'utf8').match(/^tick,\w+,\d+/gm);
  return Math.round(ticks[Math.floor(ticks.length * share)].split(',')[2] / 1000);
}

function check(log, templates) {
  const flags = templates.map((flag) =>
    flag.replace('EARLY', () => timeOfShare(log, 0.25)).replace('LATE', () => timeOfShare(log, 0.9)));
  console.log(log, ...flags);
  (flags.includes('--preprocess') ? comparePreprocessed : compareReports)(log, flags);
}

for (const log of logs) {
  check(log, []);
  check(log, ['--preprocess']);
}

check(makeTickvmLog(), []);

const flagSets = [
  '-j', '-g', '-p', '-b', '-c', '-o', '-e', '--gc --js', '--js --compiler --other --external',
  '--range=EARLY,LATE', '--range=x,LATE --distortion=20000', '--timed-range', '--pairwise-timed-range',
  '--filter-runtime-timer=A', '--call-graph-size=0', '--call-graph-size=12', '--ignore-unknown',
  '--only-summary', '--separate-ic', '--separate-builtins=false --separate-stubs=0',
  '--separate-bytecodes=true', '--nm=nm --objdump=objdump', '--target=/nowhere/',
  '--preprocess -j --range=EARLY,LATE --target=/nowhere/', ...(nodeMajor >= 26 ? ['-ni'] : []),
];
flagSets.forEach((flags, i) => check(logs[i % logs.length], flags.split(' ')));
