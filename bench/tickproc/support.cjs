// What the benchmarks of tickproc share: its place, logs to give it, its timing, and the rows of their tables.
const { execFileSync, spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');

const node = process.env.NODE ?? 'node';
const build = path.resolve(process.env.BUILD ?? path.join(__dirname, '../../build'));
const tickproc = path.join(build, 'bin/tickproc');
const home = path.join(build, 'bench/tickproc');
const typescript = path.join(home, 'node_modules/typescript');

function record(name, { seconds, microseconds, megabytes }) {
  if (!fs.existsSync(typescript)) {
    execFileSync('npm', ['install', '--silent', '--prefix', home, 'typescript@5.4.5'], { stdio: 'inherit' });
  }
  const log = path.join(home, name);
  execFileSync(node, ['--prof', `--prof-sampling-interval=${microseconds}`, '--no-logfile-per-isolate',
    `--logfile=${log}`, path.join(__dirname, 'compile_typescript.cjs'), typescript, seconds, log, megabytes]);
  return log;
}

const recordLong = () => record('long.log', { seconds: 25, microseconds: 100, megabytes: 100 });

const RUNS = 5;

// Bash gives the times to the millisecond, and GNU time the peak memory.
function measure(...command) {
  const script = `TIMEFORMAT='%3R %3U %3S'; time /usr/bin/time --format=%M "$@"`;
  const { error, status, stdout, stderr } =
    spawnSync('bash', ['-c', script, 'bash', ...command], { encoding: 'utf8', maxBuffer: 1 << 30, env: { ...process.env, LC_ALL: 'C' } });
  if (status !== 0) throw error ?? new Error(`${command[0]} failed: ${stderr}`);
  const [kibibytes, seconds, user, system] = stderr.trimEnd().split(/\s/).slice(-4).map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, stdout };
}

// The run of median CPU time.
const typicalRun = (...command) =>
  Array.from({ length: RUNS }, () => measure(...command)).sort((a, b) => a.cpuSeconds - b.cpuSeconds)[RUNS >> 1];

function printRow(...cells) {
  console.log(cells.map((cell, i) => (i === 0 ? cell.padEnd(11) : String(cell).padStart(10))).join(''));
}

module.exports = { RUNS, home, measure, node, printRow, record, recordLong, tickproc, typicalRun };
