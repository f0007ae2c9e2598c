// Profiles each script of cases/ with the tickvm command, and checks the outcome in its header.
// Usage: node cases.cjs TICKVM TICKPROC [--emulated] [NAME...]
const assert = require('assert/strict');
const { spawn, spawnSync } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { setTimeout: sleep } = require('timers/promises');

const [tickvm, tickproc] = process.argv.slice(2, 4).map((command) => path.resolve(command));
const isEmulated = process.argv[4] === '--emulated';
const chosen = process.argv.slice(isEmulated ? 5 : 4);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tickvm-cases-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

// The program beside the command asks the kernel whether a task clock may be had.
const HAS_TASK_CLOCK = spawnSync(path.join(path.dirname(tickvm), 'task_clock_probe')).status !== 1;
const DEFAULT_SOURCE = HAS_TASK_CLOCK ? 'task-clock' : 'sampler-thread';
const MODES = [
  { flags: [], source: DEFAULT_SOURCE },
  { flags: ['--no-jit'], source: DEFAULT_SOURCE },
  { flags: ['--no-inlining'], source: DEFAULT_SOURCE },
  { flags: ['--prof-sampler-thread'], source: 'sampler-thread' },
  { flags: ['--prof-source=posix-thread'], source: 'posix-thread' },
  { flags: ['--prof-source=posix-thread', '--no-jit'], source: 'posix-thread' },
];
const LOGGED_SOURCES = ['task-clock', 'sampler-thread', 'posix-thread', 'cpu-timer'];
const MICROSECONDS = 100;
const PROFILING = ['--cpu-prof', '--cpu-prof-name=p.cpuprofile', `--cpu-prof-interval=${MICROSECONDS}`,
  '--prof', '--logfile=p.log', `--prof-sampling-interval=${MICROSECONDS}`];
// Shares are judged once, on as many runs as it takes to have this many ticks, however fast the VM
// and the machine are. Chance then moves a share by under one point. An emulator's own speed
// varies from moment to moment on a busy machine, which takes longer to even out.
const TICKS_TO_JUDGE = isEmulated ? 15000 : 5000;

function run(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.equal(status, 0, stderr);
  return stdout;
}

// The nodes of the profile, each with its `name`, its `stack` as ";outer;inner;" and `self` time.
// qemu takes as long to translate the VM's start as a case runs, so there the samples before the
// first one in the function `first` are left out.
function readNodes(first) {
  const profile = JSON.parse(fs.readFileSync(path.join(folder, 'p.cpuprofile'), 'utf8'));
  const byId = new Map(profile.nodes.map((node) => [node.id, Object.assign(node, { self: 0 })]));
  profile.nodes[0].stack = ';';
  for (const node of profile.nodes) {
    node.name = node.callFrame.functionName;
    for (const child of (node.children ?? []).map((id) => byId.get(id))) {
      child.stack = `${node.stack}${child.callFrame.functionName || '(script)'};`;
    }
  }
  profile.samples.forEach((id, i) => { byId.get(id).self += (profile.timeDeltas[i + 1] ?? 0) / 1000; });
  if (isEmulated && first) {
    const start = profile.samples.findIndex((id) => byId.get(id).name === first);
    for (const id of profile.samples.slice(0, start)) byId.get(id).hitCount--;
  }
  return profile.nodes.filter((node) => node.hitCount > 0);
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const ticks = (nodes) => sum(nodes, (node) => node.hitCount);
const under = (nodes, frames) => nodes.filter((node) => node.stack.includes(`;${frames};`));
const named = (nodes, name) => nodes.filter((node) => node.name === name);
const busy = (nodes) => nodes.filter((node) => node.name !== '(idle)');

function between(what, value, least, most = Infinity) {
  assert.ok(value >= least && value <= most, `${what} is ${value}, not from ${least} to ${most}`);
}
const share = (what, part, whole, least, most) => between(what, 100 * ticks(part) / ticks(whole), least, most);

function allMatch(nodes, pattern) {
  assert.ok(nodes.length > 0, `no samples for ${pattern}`);
  for (const node of nodes) assert.match(node.stack, pattern);
}

// Self ticks by row of the flat profile.
function readReport(...command) {
  const text = run(...command, 'p.log');
  const [, total, unaccounted] = /\((\d+) ticks, (\d+) unaccounted/.exec(text);
  between('the unaccounted share', 100 * unaccounted / total, 0, 1);
  const rows = [...text.split('[Summary]')[0].matchAll(/^ +(\d+) +[\d.]+% +(?:[\d.]+% +)?(.*)$/gm)];
  return { total, ticksOf: (part) => sum(rows.filter((row) => row[2].includes(part)), (row) => Number(row[1])) };
}

// Waits until the main thread has used this much more CPU time.
async function untilCpuTimePasses(pid, milliseconds) {
  const used = () => {
    const [user, system] = fs.readFileSync(`/proc/${pid}/task/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
    return 10 * (Number(user) + Number(system));
  };
  for (const end = used() + milliseconds; used() < end;) await sleep(10);
}

const CASES = {
  'await-chain'({ profile, profileOnce }) {
    allMatch(named(profileOnce(), 'crunch'), /;sharedStep;crunch;$/);
    const nodes = named(profile('--prof-async-stacks'), 'crunch');
    allMatch(nodes, /;main;(im|ex)portJob;sharedStep;crunch;$/);
    share('importJob', under(nodes, 'importJob'), nodes, 67, 83);
  },

  'builtin-frames'({ profile }) {
    const nodes = profile();
    share('stringify', under(nodes, 'encode;JSON.stringify'), under(nodes, 'encode'), 80);
    share('parse', under(nodes, 'decode;JSON.parse'), under(nodes, 'decode'), 80);
    allMatch(named(nodes, 'byScore'), /;order;Array.prototype.sort;byScore;$/);
    readReport(tickproc);
  },

  'deep-stack'({ profile }) {
    const nodes = named(profile(), 'leaf');
    allMatch(nodes, /^;\(script\);via(Left|Right);(descend;){2000}leaf;$/);
    share('viaLeft', under(nodes, 'viaLeft'), nodes, 67, 83);
  },

  'function-names'({ profile }) {
    const nodes = busy(profile());
    const report = readReport(tickproc);
    for (const name of ['Disc', 'Disc.area', 'Disc.get size', 'Disc.set size', 'Tile.area', 'arrowed',
      'split, "ünï"', 'table.onSave']) {
      share(name, named(nodes, name), nodes, 7.5, 17.5);
      between(`the reported ticks of ${name}`, report.ticksOf(`${name} `), 1);
    }
  },

  'gc-blame'({ profile }) {
    const nodes = named(profile(), '(garbage collector)');
    share('buildChain', under(nodes, '(script);makeGarbage;buildChain'), nodes, 90);
    assert.deepEqual(under(nodes, 'onlyArithmetic'), []);
  },

  'hot-lines'({ profile }) {
    const lines = named(profile(), 'threeLoops').flatMap((node) => node.positionTicks);
    const percent = (line) => 100 * sum(lines, (l) => (l.line === line ? l.ticks : 0)) / sum(lines, (l) => l.ticks);
    between('line A', percent(7), 3, 17);
    between('line B', percent(9), 53, 67);
    between('line C', percent(11), 23, 37);
    between('the three lines', percent(7) + percent(9) + percent(11), 97);
  },

  async 'killed-while-busy'({ args }) {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
      fs.rmSync(path.join(folder, 'p.cpuprofile'), { force: true });
      const child = spawn(tickvm, args, { cwd: folder });
      await once(child.stdout, 'data');
      const closed = once(child, 'close');
      await untilCpuTimePasses(child.pid, 300);
      child.kill(signal);
      const ending = await closed;
      assert.deepEqual(ending, [null, signal]);
      between('the logged ticks of stuckLoop', readReport(tickproc).ticksOf('stuckLoop'), 1);
      if (signal === 'SIGKILL') continue;
      const nodes = readNodes('stuckLoop');
      between('stuckLoop', ticks(under(nodes, 'stuckLoop')) * MICROSECONDS / 1000, 200);
      share('stuckLoop', under(nodes, 'stuckLoop'), busy(nodes), 85);
    }
  },

  'tier-split'({ profileOnce, args }) {
    const nodes = named(profileOnce(), 'mix');
    assert.deepEqual(nodes.map((node) => node.stack), [';(script);drive;mix;']);
    const [{ hitCount, tierTicks: { interpreted, baseline } }] = nodes;
    assert.equal(interpreted + baseline, hitCount);
    if (args.includes('--no-jit')) assert.equal(baseline, 0);
    else between('baseline', 100 * baseline / hitCount, 90);
    for (const report of [readReport(tickproc), readReport(process.execPath, '--prof-process')]) {
      between('the difference in interpreted ticks', Math.abs(report.ticksOf('~mix ') - interpreted), 0, hitCount / 50);
      between('the difference in baseline ticks', Math.abs(report.ticksOf('^mix ') - baseline), 0, hitCount / 50);
    }
  },

  'waiting-is-not-work'({ args }) {
    // The log's total includes the start, which is long under qemu.
    const length = isEmulated ? 8 : 1;
    run(tickvm, ...args, String(length));
    const nodes = busy(readNodes('burst'));
    // On a busy machine the bursts get less than their 200 ms.
    between('burst', sum(under(nodes, 'burst'), (node) => node.self) / length, 20, 250);
    share('burst', under(nodes, 'burst'), nodes, 85);
    between('the logged milliseconds', readReport(tickproc).total * MICROSECONDS / 1000 / length, 20, 270);
  },
};

async function check(name, { flags, source }) {
  const args = [...flags, ...PROFILING, path.join(__dirname, 'cases', `${name}.js`)];
  const profileOnce = (...more) => {
    run(tickvm, ...more, ...args);
    return readNodes(name === 'function-names' ? 'Disc' : undefined);
  };
  const profile = (...more) => {
    const nodes = [];
    while (ticks(busy(nodes)) < TICKS_TO_JUDGE) {
      const latest = profileOnce(...more);
      assert.ok(ticks(busy(latest)) > 0, 'a run has no samples');
      nodes.push(...latest);
    }
    return nodes;
  };
  await CASES[name]({ args, profile, profileOnce });

  const log = fs.readFileSync(path.join(folder, 'p.log'), 'utf8');
  const sources = [...log.matchAll(/^signal-source,(\d)$/gm)].map((record) => LOGGED_SOURCES[record[1]]);
  assert.ok(sources.includes(source), `it was sampled by ${sources}, not by ${source}`);
  if (source === 'posix-thread') assert.deepEqual(sources, [source]);
}

(async () => {
  const names = fs.readdirSync(path.join(__dirname, 'cases')).map((file) => path.parse(file).name);
  for (const name of chosen.length ? chosen : names) {
    for (const mode of isEmulated ? MODES.slice(0, 1) : MODES) {
      await check(name, mode).catch((error) => {
        console.log(`FAILED: ${name} ${mode.flags}: ${error.message.slice(0, 500)}`);
        process.exitCode = 1;
      });
    }
  }
})();
