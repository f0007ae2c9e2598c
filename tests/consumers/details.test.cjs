// What the Firefox Profiler and pprof show besides stacks.
const assert = require('assert/strict');
const { test } = require('node:test');
const { HOSTILE, makeLog } = require('./made_log.cjs');
const { convert } = require('./support.cjs');
const { inFirefoxProfiler, pprof, pprofTop } = require('./viewers.cjs');

const LOG = makeLog('made.log');

test('the Firefox Profiler has threads, CPU time, tiers and markers with stacks', () => {
  return inFirefoxProfiler(convert('firefox', LOG), (ask) => {
    // It takes no CPU time from a thread's first sample.
    assert.deepEqual(ask('thread', 'list').threads.map(({ tid, cpuMs }) => [tid, cpuMs]), [[42, 499], [43, 39]]);
    const counts = (categories) => categories.map(({ name, samples }) => [name, samples]);
    const { categories } = ask('thread', 'samples').categoryBreakdown;
    assert.deepEqual(counts(categories), [['JavaScript', 450], ['GC', 50]]);
    assert.deepEqual(counts(categories[0].subcategories), [['Baseline', 350], ['Interpreted', 100]]);

    const [{ handle, name, label, start, duration }] = ask('thread', 'markers', '--list').flatMarkers;
    assert.deepEqual([name, label, start, duration], ['Major GC', 'heap full', 450, 50]);
    assert.deepEqual(ask('marker', 'stack', handle).stack.frames.map((frame) => frame.name), ['render', 'main']);
  });
});

test('pprof has lines and labels', () => {
  const file = convert('pprof', LOG);
  assert.deepEqual(pprofTop('-lines', file), [['parse /made/app.js:4', 200], ['render /made/app.js:7', 150],
    ['parse /made/app.js:3', 100], ['(garbage collector)', 50], [`${HOSTILE} /made/app.js:8`, 40], ['main /made/app.js:1', 0]]);
  const labels = pprof('-tags', file).trim().split('\n\n').map((block) =>
    [block.trim().split(':')[0], ...Array.from(block.matchAll(/(\d+)\.0 \(.*\): (.*)/g), ([, count, value]) => `${value} ${count}`)]);
  assert.deepEqual(labels, [['route', '/a 300'], ['state', 'js 490', 'gc 50'], ['thread', 'main 500', 'worker 40'],
    ['tier', 'baseline 350', 'interpreted 140']]);
});
