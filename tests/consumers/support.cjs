// Runs commands in a scratch folder that lasts as long as the test file.
const assert = require('assert/strict');
const { spawnSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { build, requirePackage } = require('./packages.cjs');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tickvm-')));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

const scratch = (name) => path.join(folder, name);
const program = (name) => path.join(__dirname, 'programs', name);
const read = (name) => fs.readFileSync(scratch(name), 'utf8');
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// Keeps what the consumers store of their own accord out of the user's home.
const env = { ...process.env, PPROF_TMPDIR: folder, PROFILER_CLI_SESSION_DIR: scratch('sessions') };

function run(command, ...args) {
  const { error, status, stdout, stderr } =
    spawnSync(command, args, { cwd: folder, env, encoding: 'utf8', maxBuffer: 1 << 30, timeout: 180_000 });
  assert.ifError(error);
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

// No function is inlined into its caller, and Node 20 runs its built-ins where it logs them.
const NODE_FLAGS = ['--no-turbo-inlining', '--no-short-builtin-calls'];
const TICKVM = path.join(build, 'bin/tickvm');
const tickvm = (...args) => run(TICKVM, ...args);
const tickproc = (...args) => run(path.join(build, 'bin/tickproc'), ...args);

// Returns the path of a new file.
function convert(format, ...args) {
  const output = scratch(`${fs.readdirSync(folder).length}.${format}`);
  tickproc(`--format=${format}`, `--output=${output}`, ...args);
  return output;
}

// Minifies shapes.ts with one of esbuild's kinds of source map. Returns the script's path.
function bundle(sourcemap) {
  const outfile = scratch(`${sourcemap}.js`);
  requirePackage('esbuild').buildSync({ entryPoints: [program('shapes.ts')], bundle: true, minify: true, sourcemap, outfile });
  return outfile;
}

module.exports = { NODE_FLAGS, TICKVM, bundle, convert, env, program, read, run, scratch, sum, tickproc, tickvm };
