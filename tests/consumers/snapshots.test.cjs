// memlab reads tickvm's heap snapshots, and finds the retained sizes that tickproc does.
const assert = require('assert/strict');
const fs = require('fs');
const { test } = require('node:test');
const { launchChromium, requirePackage } = require('./packages.cjs');
const { TICKVM, program, run, scratch, tickproc } = require('./support.cjs');

const { getFullHeapFromFile } = requirePackage('@memlab/heap-analysis');

const ROW = /^ *([\d,]+) +[\d.]+% +([\d,]+) +([\d,]+) {2}(.*)\n.* @(\d+)$/gm;
const number = (text) => Number(text.replaceAll(',', ''));

function rowsOf(file) {
  return [...tickproc('--top=100000', file).matchAll(ROW)].map(([, retained, self, count, name, id]) =>
    ({ name, retained: number(retained), self: number(self), count: number(count), id: Number(id) }));
}

function totalsInMemlab(heap, name) {
  const isOfClass = (node) => node.type === 'object' && node.name === name;
  const isOutermost = ({ dominatorNode: above }) => above.nodeIndex === 0 || (!isOfClass(above) && isOutermost(above));
  const totals = { retained: 0, self: 0, count: 0 };
  heap.nodes.forEach((node) => {
    if (!isOfClass(node)) return;
    totals.count++;
    totals.self += node.self_size;
    if (isOutermost(node)) totals.retained += node.retainedSize;
  });
  return totals;
}

function snapshotBy(engine, name) {
  run(engine, program('tangled_heap.cjs'), scratch(name));
  return scratch(name);
}

async function compare(file) {
  const heap = await getFullHeapFromFile(file);
  const rows = rowsOf(file);
  for (const name of ['Registry', 'Vertex', 'Link', 'Captured']) {
    const { retained, self, count } = rows.find((row) => row.name === name);
    assert.deepEqual({ retained, self, count }, totalsInMemlab(heap, name), name);
  }
  return { heap, rows };
}

test("on tickvm's snapshot, for the program's classes and for every class of one object", async () => {
  const { heap, rows } = await compare(snapshotBy(TICKVM, 'tickvm.heapsnapshot'));
  const singles = rows.filter(({ count }) => count === 1);
  assert.ok(singles.length > 100);
  for (const { name, id, retained } of singles) assert.equal(retained, heap.getNodeById(id).retainedSize, name);
});

test("on Node's snapshot, for the program's classes", () => compare(snapshotBy(process.execPath, 'node.heapsnapshot')));

test("on Chromium's snapshot of a page, for the program's classes", async () => {
  const file = scratch('chromium.heapsnapshot');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ path: program('tangled_heap.cjs') });
    const session = await page.context().newCDPSession(page);
    session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => fs.appendFileSync(file, chunk));
    await session.send('HeapProfiler.takeHeapSnapshot');
  } finally {
    await browser.close();
  }
  assert.match(tickproc(file), /Registry\n +global\.registry {2}@/);
  await compare(file);
});
