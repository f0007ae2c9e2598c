// Allocation profiles in pprof, in our page, and from a running process.
const assert = require('assert/strict');
const { spawn } = require('child_process');
const { once } = require('events');
const { test } = require('node:test');
const { setTimeout: sleep } = require('timers/promises');
const { requirePackage } = require('./packages.cjs');
const { TICKVM, program, run, scratch, tickvm } = require('./support.cjs');
const { inPage } = require('./viewers.cjs');

function record(name) {
  tickvm('--heap-prof', `--heap-prof-name=${name}`, program('leak.js'));
  return scratch(name);
}

// The totals of leak() and busy() for the buffers' bytes alone.
function pprofTotals(...args) {
  const top = run('go', 'tool', 'pprof', '-top', '-unit=B', '-nodefraction=0', '-tagfocus=object=buffer data', ...args);
  return ['leak', 'busy'].map((name) => Number(new RegExp(`(\\d+)B? +\\S+% +${name}$`, 'm').exec(top)?.[1] ?? 0));
}

test("pprof has Go's four sample types", () => {
  const file = record('heap.pprof');
  assert.deepEqual(pprofTotals(file), [60e6, 0]);
  const types = ['alloc_objects', 'alloc_space', 'inuse_objects', 'inuse_space'];
  assert.deepEqual(types.map((type) => pprofTotals(`-sample_index=${type}`, file)), [[3, 6], [60e6, 120e6], [3, 0], [60e6, 0]]);
});

test('the page switches between alive and allocated, and shows bytes by line', () => inPage(record('heap.html'), async (page) => {
  const cellsOfLine = (line) => page.locator('.line').nth(line - 1).locator('.count').allTextContents();
  await page.selectOption('[aria-label="Label object"]', 'object=(buffer data)');
  await page.locator('tbody tr', { hasText: /\bleak\b.*leak\.js/ }).first().click();
  assert.match(await page.textContent('#summary'), /^3 samples · 60 MB of live memory/);
  assert.deepEqual([await cellsOfLine(4), await cellsOfLine(7)], [['', '60 MB'], ['', '']]);
  await page.click('#measure-allocated');
  assert.match(await page.textContent('#summary'), /^9 samples · 180 MB of allocated memory/);
  assert.deepEqual(await cellsOfLine(7), ['', '120 MB']);
  await page.reload();
  assert.equal(await page.getAttribute('#measure-allocated', 'aria-pressed'), 'true');
}));

test('tickvm --inspect', { timeout: 400_000 }, async (t) => {
  const child = spawn(TICKVM, ['--inspect=0', program('leak.js'), 'forever']);
  t.after(() => child.kill('SIGKILL'));
  const [[announcement]] = await Promise.all([once(child.stderr, 'data'), once(child.stdout, 'data')]);
  const [host, port] = ['127.0.0.1', Number(/ws:\/\/127\.0\.0\.1:(\d+)\//.exec(announcement)[1])];

  await t.test('serves what was allocated before anyone asked', () => {
    assert.deepEqual(pprofTotals(`http://${host}:${port}/debug/pprof/allocs`), [60e6, 120e6]);
    assert.equal(pprofTotals(`http://${host}:${port}/debug/pprof/heap`)[0], 60e6);
    assert.match(run('go', 'tool', 'pprof', '-top', `http://${host}:${port}/debug/pprof/allocs?seconds=1`), /100% +churn$/m);
  });

  await t.test("serves DevTools' allocation sampling while the script is in a loop", async () => {
    const client = await requirePackage('chrome-remote-interface')({ host, port });
    t.after(() => client.close());
    await client.HeapProfiler.enable();
    await client.HeapProfiler.startSampling({ samplingInterval: 1 << 18, includeObjectsCollectedByMinorGC: true });
    await sleep(1000);
    let { head: node } = (await client.HeapProfiler.stopSampling()).profile;
    while (node.children.length) [node] = node.children;
    assert.equal(node.callFrame.functionName, 'churn');
    assert.ok(node.selfSize > 1e6);
    await assert.rejects(client.HeapProfiler.stopSampling(), /not started/);
  });
});
