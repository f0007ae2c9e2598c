// Runs seeded random programs on Node and on each of tickvm's modes, while sampling at 20 kHz, and
// requires the same output from all.
//
//   node differential.cjs TICKVM [--first=SEED] [--count=N] [--stress-every=N]
//   node differential.cjs TICKVM --reduce=SEED      prints a small script with the same fault
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BATCH_SIZE, generateProgram } = require('./program.cjs');
const { reduce } = require('./reduce.cjs');

const BATCH_TIMEOUT_MS = 300_000;
const PROGRAM_TIMEOUT_MS = 5_000;

const { values: options, positionals: [tickvm] } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(['first', 'count', 'stress-every', 'reduce'].map((name) => [name, { type: 'string' }])),
});
const prelude = fs.readFileSync(path.join(__dirname, 'prelude.js'), 'utf8');
const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'tickvm-fuzz-'));
process.on('exit', () => fs.rmSync(directory, { recursive: true }));

const sampling = ['--cpu-prof', '--cpu-prof-interval=50', `--cpu-prof-dir=${directory}`, '--cpu-prof-name=run.cpuprofile'];
const mode = (...flags) => ({ name: flags.join(' ') || 'default', command: [tickvm, '--script', ...sampling, ...flags] });
// A batch is a classic script, so that the prelude's variables are globals.
const AS_SCRIPT = ['-e', "vm.runInThisContext(fs.readFileSync(process.argv[1], 'utf8'), process.argv[1])"];
// V8's optimizing compiler has faults of its own.
const NODE = { name: 'node', command: [process.execPath, '--no-opt', '--regexp-interpret-all', ...AS_SCRIPT] };
// Each of these hurries the JIT in its own way.
const JIT_FLAGS = ['--always-jit', '--eager-jit'];
const MODES = [mode('--no-jit'), mode(), ...JIT_FLAGS.map((flag) => mode(flag))];
// Far slower than the others, so only some programs run in these.
const STRESS_MODES = [mode('--gc-stress'), ...JIT_FLAGS.map((flag) => mode('--gc-stress', flag))];

// Gives a line for each program that finished, then one for an abnormal end.
function execute({ command: [program, ...flags] }, programs, timeout) {
  const file = path.join(directory, 'batch.js');
  fs.writeFileSync(file, prelude + programs.flat().join('\n'));
  const { stdout, stderr, status, signal } = spawnSync(program, [...flags, file], { encoding: 'utf8', timeout });
  const lines = stdout.split('\n').slice(0, -1);
  return status === 0 ? lines : [...lines, `ended by ${signal ?? status}: ${stderr.split('\n')[0]}`];
}

// Returns how many programs gave another result than `expected`, which is by seed.
function check(engine, seeds, programs, expected) {
  let faults = 0;
  // After a crash, the rest of the batch runs in a new process.
  for (let rest = seeds; rest.length > 0;) {
    const lines = execute(engine, rest.map((seed) => programs.get(seed)), BATCH_TIMEOUT_MS);
    lines.forEach((line, i) => {
      if (line === expected.get(rest[i])) return;
      console.log(`seed ${rest[i]}, ${engine.name}: "${line}" instead of "${expected.get(rest[i])}"`);
      faults++;
    });
    rest = rest.slice(Math.max(lines.length, 1));
  }
  return faults;
}

function fuzz(first, count, stressEvery) {
  let faults = 0;
  let stressed = 0;
  for (let start = first; start < first + count; start += BATCH_SIZE) {
    const seeds = Array.from({ length: Math.min(BATCH_SIZE, first + count - start) }, (_, i) => start + i);
    const programs = new Map(seeds.map((seed) => [seed, generateProgram(seed)]));
    const lines = execute(NODE, [...programs.values()], BATCH_TIMEOUT_MS);
    const expected = new Map(seeds.map((seed, i) => [seed, lines[i]]));
    const stressSeeds = seeds.filter((seed) => seed % stressEvery === 0);
    for (const engine of MODES) faults += check(engine, seeds, programs, expected);
    for (const engine of STRESS_MODES) faults += check(engine, stressSeeds, programs, expected);
    stressed += stressSeeds.length;
  }
  console.log(`${count} programs from seed ${first}, ${stressed} also under --gc-stress: ${faults} faults`);
  return faults === 0;
}

function printReduced(seed) {
  const outputOf = (engine, lines) => execute(engine, [lines], PROGRAM_TIMEOUT_MS).join();
  const program = generateProgram(seed);
  const expected = outputOf(NODE, program);
  const faulty = [...MODES, ...STRESS_MODES].find((engine) => outputOf(engine, program) !== expected);
  if (!faulty) throw new Error(`seed ${seed} shows no fault when it runs alone`);
  // The interpreter starts sooner than Node.
  const reference = faulty === MODES[0] ? NODE : MODES[0];
  const reduced = reduce(program, (lines) => {
    const right = outputOf(reference, lines);
    return !right.includes('ended') && outputOf(faulty, lines) !== right;
  });
  console.log(`// After prelude.js, ${faulty.name} differs from ${reference.name}.\n${reduced.join('\n')}`);
}

if (options.reduce !== undefined) {
  printReduced(Number(options.reduce));
} else if (!fuzz(Number(options.first ?? 0), Number(options.count ?? BATCH_SIZE), Number(options['stress-every'] ?? 10))) {
  process.exitCode = 1;
}
