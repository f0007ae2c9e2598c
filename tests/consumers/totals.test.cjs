// Every viewer shows the same samples and the same top function, whatever the profile came from.
const assert = require('assert/strict');
const { test } = require('node:test');
const { NODE_FLAGS, convert, program, read, run, scratch, tickproc, tickvm } = require('./support.cjs');
const { VIEWERS } = require('./viewers.cjs');

const WORKLOAD = program('workload.js');
const IDLE_STATES = ['8', '10'];

function busyTicksOfLog(name) {
  const ticks = read(name).split('\n').filter((line) => line.startsWith('tick,'));
  return ticks.filter((line) => !IDLE_STATES.includes(line.split(',')[5])).length;
}

function busySamplesOfCpuProfile(name) {
  const { nodes, samples } = JSON.parse(read(name));
  const idle = nodes.find((node) => node.callFrame.functionName === '(idle)');
  return samples.filter((id) => id !== idle?.id).length;
}

// These formats have no weights, so a sample that stands for several intervals counts as several.
const COUNTS_TIME = ['folded', 'firefox'];

function busyIntervals(files) {
  const [, ms, interval] = /: ([\d.]+) ms.* A tick is ([\d.]+) ms/.exec(tickproc('--top', '--no-idle', ...files));
  return ms / interval;
}

// No sample is left out for being short, and on a busy machine many are: hence the margin.
function checkCount(format, shown, samples, files, margin = 0) {
  const counts = COUNTS_TIME.includes(format) ? [samples, busyIntervals(files)] : [samples];
  if (counts.length > 1) margin += 0.25 * Math.max(...counts);
  assert.ok(shown >= Math.min(...counts) - margin && shown <= Math.max(...counts) + margin, `${shown} samples, for ${counts}`);
}

async function checkEveryFormat(t, files, samples) {
  assert.ok(samples > 20);
  for (const [format, view] of Object.entries(VIEWERS)) {
    await t.test(format, async () => {
      const shown = await view(convert(format, ...files));
      assert.equal(shown.top, 'hottest');
      checkCount(format, shown.samples, samples, files);
    });
  }
}

test("Node's log", (t) => {
  run(process.execPath, ...NODE_FLAGS, '--prof', '--no-logfile-per-isolate', '--logfile=node.log', WORKLOAD);
  return checkEveryFormat(t, ['node.log'], busyTicksOfLog('node.log'));
});

test("Node's .cpuprofile", (t) => {
  run(process.execPath, ...NODE_FLAGS, '--cpu-prof', '--cpu-prof-name=node.cpuprofile', WORKLOAD);
  return checkEveryFormat(t, ['node.cpuprofile'], busySamplesOfCpuProfile('node.cpuprofile'));
});

test("tickvm's log", (t) => {
  tickvm('--prof', '--logfile=tickvm.log', WORKLOAD);
  return checkEveryFormat(t, ['tickvm.log'], busyTicksOfLog('tickvm.log'));
});

test('those three merged', (t) => checkEveryFormat(t, ['node.log', 'node.cpuprofile', 'tickvm.log'],
  busyTicksOfLog('node.log') + busySamplesOfCpuProfile('node.cpuprofile') + busyTicksOfLog('tickvm.log')));

test('tickvm writes the format that the name asks for', async (t) => {
  for (const [format, view] of Object.entries(VIEWERS)) {
    await t.test(format, async () => {
      const name = `direct.${format === 'firefox' ? 'firefox.json' : format}`;
      tickvm('--cpu-prof', `--cpu-prof-name=${name}`, '--prof', '--logfile=direct.log', WORKLOAD);
      const { samples, top } = await view(scratch(name));
      assert.equal(top, 'hottest');
      // The profile starts after the log and stops after it.
      const logged = busyTicksOfLog('direct.log');
      checkCount(format, samples, logged, ['direct.log'], 5 + 0.02 * logged);
    });
  }
});
