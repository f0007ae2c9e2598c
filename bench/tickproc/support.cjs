// What the benchmarks of tickproc share: its place, logs to give it, and the rows of their tables.
const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');

const node = process.env.NODE ?? 'node';
const build = path.resolve(process.env.BUILD ?? path.join(__dirname, '../../build'));
const tickproc = path.join(build, 'bin/tickproc');
const home = path.join(build, 'bench/tickproc');
const typescript = path.join(home, 'node_modules/typescript');

function record(name, seconds, microseconds) {
  if (!fs.existsSync(typescript)) {
    execFileSync('npm', ['install', '--silent', '--prefix', home, 'typescript@5.4.5'], { stdio: 'inherit' });
  }
  const log = path.join(home, name);
  execFileSync(node, ['--prof', `--prof-sampling-interval=${microseconds}`, '--no-logfile-per-isolate',
    `--logfile=${log}`, path.join(__dirname, 'compile_typescript.cjs'), typescript, seconds]);
  return log;
}

function printRow(...cells) {
  console.log(cells.map((cell, i) => (i === 0 ? cell.padEnd(11) : String(cell).padStart(12))).join(''));
}

module.exports = { home, node, printRow, record, tickproc };
