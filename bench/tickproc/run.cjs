// Usage: node bench/tickproc/run.cjs [short] [long] [huge]
//
// Times tickproc beside `node --prof-process`, whole process, on logs that Node has just written.
//   short  A 3 s run of the TypeScript compiler. Takes about 15 s.
//   long   A 25 s run, sampled every 100 us. Takes about a minute.
//   huge   That log played again and again, to over 1 GB; tickproc only. Takes 15 s after `long`.
// The default is all three. $NODE is the peer (node) and $BUILD the build folder (build).
const { execFileSync, spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { home, node, printRow, record, tickproc } = require('./support.cjs');

const TICKPROC_RUNS = 5;

function measure(...command) {
  const start = performance.now();
  const result = spawnSync('/usr/bin/time', ['--format=%M', ...command], { encoding: 'utf8', maxBuffer: 1 << 30 });
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) throw result.error ?? new Error(`${command[0]} failed: ${result.stderr}`);
  const kibibytes = result.stderr.trimEnd().split('\n').at(-1);
  return { seconds, megabytes: (kibibytes * 1024) / 1e6, ticks: Number(/\((\d+) ticks/.exec(result.stdout)[1]) };
}

// The run of median time.
function measureTickproc(log) {
  const runs = Array.from({ length: TICKPROC_RUNS }, () => measure(tickproc, log));
  return runs.sort((a, b) => a.seconds - b.seconds)[TICKPROC_RUNS >> 1];
}

function report(name, log, theirs) {
  const ours = measureTickproc(log);
  if (theirs && theirs.ticks !== ours.ticks) throw new Error(`Node read ${theirs.ticks} ticks, not ${ours.ticks}`);
  const size = fs.statSync(log).size / 1e6;
  const peer = theirs ? [theirs.seconds.toFixed(1), theirs.megabytes.toFixed(0),
    `${(theirs.seconds / ours.seconds).toFixed(0)}x`, `1/${(theirs.megabytes / ours.megabytes).toFixed(0)}`] : [];
  printRow(name, size.toFixed(0), ours.ticks, ours.seconds.toFixed(3), (size / ours.seconds).toFixed(0),
    ours.megabytes.toFixed(0), ...peer);
}

const reportBesideNode = (name, log) => report(name, log, measure(node, '--prof-process', log));

// Grows a copy of `log` by replaying it, so that ticks multiply while code and stacks stay the same.
function reportGrowth(log) {
  const grown = path.join(home, 'huge.log');
  const onceOnly = /^(?:shared-library|script-source|code-creation,(?:Builtin|BytecodeHandler)),.*\n/gm;
  const replay = Buffer.from(fs.readFileSync(log, 'latin1').replace(onceOnly, ''), 'latin1');
  fs.copyFileSync(log, grown);
  for (const bytes of [3e8, 6e8, 12e8]) {
    while (fs.statSync(grown).size < bytes) fs.appendFileSync(grown, replay);
    report('huge', grown);
  }
  fs.rmSync(grown);
}

let longLog;
const recordLong = () => (longLog ??= record('long.log', 25, 100));
const rows = {
  short: () => reportBesideNode('short', record('short.log', 3, 1000)),
  long: () => reportBesideNode('long', recordLong()),
  huge: () => reportGrowth(recordLong()),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows);
const unknown = chosen.find((name) => !Object.hasOwn(rows, name));
if (unknown !== undefined) {
  console.error(`There is no row "${unknown}"; choose from ${Object.keys(rows).join(', ')}.`);
  process.exit(2);
}
console.log(`tickproc beside Node ${execFileSync(node, ['--version'], { encoding: 'utf8' })}`);
printRow('log', 'MB', 'ticks', 'tickproc s', 'MB/s', 'tickproc MB', 'Node s', 'Node MB', 'speed', 'memory');
for (const name of chosen) rows[name]();
