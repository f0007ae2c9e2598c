// A TypeScript program that esbuild has minified is shown as it was written.
const assert = require('assert/strict');
const { test } = require('node:test');
const { NODE_FLAGS, bundle, convert, program, read, run, scratch, tickproc, tickvm } = require('./support.cjs');
const { VIEWERS, inPage, pprofTop } = require('./viewers.cjs');

const HOT_LINE = `${program('shapes.ts')}:10`;

test("every viewer has tickvm's original names, with the map beside the script", async (t) => {
  tickvm('--prof', '--logfile=linked.log', bundle('linked'));
  assert.doesNotMatch(read('linked.js'), /Polygon|measureAll/);
  assert.doesNotMatch(tickproc('--format=folded', '--no-source-maps', 'linked.log'), /Polygon|shapes\.ts/);
  assert.match(tickproc('--format=folded', 'linked.log'), /;measureAll shapes\.ts:15;Polygon\.area shapes\.ts:8 \d+$/m);
  for (const [format, view] of Object.entries(VIEWERS)) {
    await t.test(format, async () => assert.equal((await view(convert(format, 'linked.log'))).top, 'Polygon.area'));
  }
  await inPage(convert('html', 'linked.log'), async (page) => {
    assert.match(await page.textContent('#source-lines'), /area\(\): number/);
  });
});

test('tickvm follows an inline map to the original line', () => {
  tickvm('--cpu-prof', '--cpu-prof-name=inline.pprof', bundle('inline'));
  assert.equal(pprofTop('-lines', scratch('inline.pprof'))[0][0], `Polygon.area ${HOT_LINE}`);
});

test("Node's .cpuprofile is mapped by a file that no comment names", () => {
  run(process.execPath, ...NODE_FLAGS, '--cpu-prof', '--cpu-prof-name=node.cpuprofile', bundle('external'));
  assert.match(tickproc('--format=folded', 'node.cpuprofile'), /;measureAll shapes\.ts:15;area shapes\.ts:8 \d+$/m);
});
