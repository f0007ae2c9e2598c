// What tickproc makes of `node --prof` agrees with what `node --cpu-prof` says, on real programs with
// inlining on. Each needs a run of its own, since V8 stops logging while its other profiler runs.
// $NODE is the Node to profile. By default Node 26 is installed, because Node 20's --cpu-prof charges an
// inlined function's own time to its caller.
const assert = require('assert/strict');
const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { test } = require('node:test');
const { build, packageFile } = require('./packages.cjs');
const { program, read, run, sum, tickproc } = require('./support.cjs');

const SECONDS = 1.5;
const SMALLEST_SHARE = 0.03;
// Some 150 shares are compared, so at 4.5 standard deviations one run in a thousand fails by chance.
const DEVIATIONS = 4.5;
// Two runs also differ in when they collect and optimize, which moves a share by up to this.
const BETWEEN_RUNS = 0.02;

// Compiling on the main thread has both runs inline the same functions.
const SAME_CODE_FLAGS = ['--no-concurrent-recompilation', '--no-concurrent-sparkplug'];

function installNode() {
  const home = path.join(build, 'node26');
  const node = path.join(home, 'node_modules/node/bin/node');
  if (!fs.existsSync(node)) {
    execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', '--prefix', home, 'node@26.10.0'], { stdio: 'inherit' });
  }
  return node;
}
const node = process.env.NODE ?? installNode();

// Stacks are lists of "name file:line", of script functions alone: a .cpuprofile has no others.
function stacksOfCpuProfile(name) {
  const { nodes, samples } = JSON.parse(read(name));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  nodes[0].stack = [];
  for (const { stack, children = [] } of nodes) {
    for (const child of children.map((id) => byId.get(id))) {
      const { functionName, scriptId, lineNumber } = child.callFrame;
      // An eval has a script and no URL.
      const url = child.callFrame.url || (scriptId !== '0' && '<anonymous>');
      child.stack = url ? [...stack, `${functionName || '(anonymous)'} ${path.basename(url)}:${lineNumber + 1}`] : stack;
    }
  }
  return samples.map((id) => [byId.get(id).stack, 1]);
}

function stacksOfLog(name) {
  const interval = Number(/A tick is ([\d.]+) ms/.exec(tickproc('--top', name))[1]);
  const lines = tickproc('--format=folded', '--no-source-maps', name).trimEnd().split('\n');
  // A .cpuprofile puts collections under the root.
  const stacks = lines.filter((line) => !line.includes('(garbage collector)')).map((line) => {
    const [, frames, ticks] = /^(.*) (\d+)$/.exec(line);
    const places = frames.split(';').map((frame) => /^(.*) (\S+):(\d+)$/.exec(frame)).filter(Boolean);
    return [places.map(([, name, file, line]) => `${name} ${path.basename(file)}:${line}`), Number(ticks)];
  });
  return { interval, stacks };
}

// The two name a method differently ("a.b" or "b"), so a function is known by its place.
function sumUnderMeasured(stacks) {
  const sums = { all: 0, self: new Map(), total: new Map(), names: new Map() };
  const add = (map, frame, ticks) => {
    const place = frame.slice(frame.lastIndexOf(' ') + 1);
    sums.names.set(place, frame);
    map.set(place, (map.get(place) ?? 0) + ticks);
  };
  for (const [stack, ticks] of stacks) {
    const start = stack.findIndex((frame) => frame.startsWith('measured '));
    if (start < 0) continue;
    sums.all += ticks;
    add(sums.self, stack.at(-1), ticks);
    for (const frame of new Set(stack.slice(start))) add(sums.total, frame, ticks);
  }
  return sums;
}

for (const name of ['acorn', 'markdown-it', 'js-yaml', 'pako', 'server']) {
  test(name, (t) => {
    const profiled = (...flags) =>
      run(node, ...SAME_CODE_FLAGS, ...flags, program('real_work.cjs'), packageFile('..'), name, SECONDS);
    const trueMs = Number(profiled('--prof', '--no-logfile-per-isolate', `--logfile=${name}.log`));
    profiled('--cpu-prof', `--cpu-prof-name=${name}.cpuprofile`);
    const log = stacksOfLog(`${name}.log`);
    const [ours, theirs] = [sumUnderMeasured(log.stacks), sumUnderMeasured(stacksOfCpuProfile(`${name}.cpuprofile`))];
    assert.ok(Math.min(ours.all, theirs.all) > 100, `${ours.all} and ${theirs.all} samples`);

    const disagreements = [];
    const differences = [];
    for (const kind of ['self', 'total']) {
      for (const place of new Set([...ours[kind].keys(), ...theirs[kind].keys()])) {
        const counts = [ours, theirs].map((sums) => sums[kind].get(place) ?? 0);
        const [a, b] = [counts[0] / ours.all, counts[1] / theirs.all];
        if (Math.max(a, b) < SMALLEST_SHARE) continue;
        const share = sum(counts) / (ours.all + theirs.all);
        const noise = DEVIATIONS * Math.sqrt(share * (1 - share) * (1 / ours.all + 1 / theirs.all));
        differences.push(Math.abs(a - b));
        if (Math.abs(a - b) > noise + BETWEEN_RUNS) {
          const [inLog, inProfile] = [a, b].map((part) => (100 * part).toFixed(1));
          disagreements.push(`${kind} of ${ours.names.get(place) ?? theirs.names.get(place)}: ${inLog}% in the log, ${inProfile}% in the profile`);
        }
      }
    }
    const loggedMs = ours.all * log.interval;
    t.diagnostic(`${differences.length} shares differ by at most ${(100 * Math.max(...differences)).toFixed(1)} points; ` +
      `the log has ${loggedMs.toFixed(0)} of ${trueMs.toFixed(0)} ms`);
    assert.deepEqual(disagreements, []);
    assert.ok(differences.length >= 5);
    // If waits were spread over the code that ran, the server's time would be several times too long.
    assert.ok(loggedMs < 1.25 * trueMs, `${loggedMs} ms in the log, of ${trueMs}`);
  });
}
