// Our page, used with a mouse in Chromium.
const assert = require('assert/strict');
const fs = require('fs');
const { test } = require('node:test');
const { HOSTILE, SOURCE, makeLog } = require('./made_log.cjs');
const { convert, scratch, tickproc } = require('./support.cjs');
const { functionsOnPage, inPage, samplesOnPage } = require('./viewers.cjs');

const ROW_HEIGHT = 18;

// Moves to a row of the flame graph, at a share of its width, and returns the tooltip's lines.
async function pointAt(page, row, share) {
  const { x, y, width } = await page.locator('#flame-canvas').boundingBox();
  await page.mouse.move(x + width * share, y + (row + 0.5) * ROW_HEIGHT);
  return page.locator('#tooltip:visible > div').allTextContents();
}

const nameAt = async (page, row, share) => (await pointAt(page, row, share))[0];

// The red, green and blue at the top of a bar, clear of its text and outline.
const colorAt = (page, row, share) => page.$eval('#flame-canvas', (canvas, [x, y]) =>
  [...canvas.getContext('2d').getImageData(canvas.width * x, y, 1, 1).data.slice(0, 3)], [share, row * ROW_HEIGHT]);

const colorNamed = (page, name) => page.evaluate((property) =>
  getComputedStyle(document.body).getPropertyValue(property).match(/\w\w/g).map((hex) => parseInt(hex, 16)), `--${name}`);

const rowsOf = (page, selector) => page.$$eval(selector, (rows) =>
  rows.map((row) => [...row.childNodes].map((cell) => cell.textContent)));

test('the page of a profile', (t) => inPage(convert('html', makeLog('made.log')), async (page) => {
  const check = (name, body) => t.test(name, () => page.reload().then(body));

  await check('colours bars by tier and kind', async () => {
    assert.deepEqual(await colorAt(page, 1, 0.3), await colorNamed(page, 'interpreted'));
    assert.deepEqual(await colorAt(page, 2, 0.3), await colorNamed(page, 'baseline'));
    assert.deepEqual(await colorAt(page, 3, 0.6), await colorNamed(page, 'gc'));
    assert.deepEqual(await pointAt(page, 2, 0.3),
      ['parse', '/made/app.js:2', '300 ms, 55.6%, 300 samples', 'Self 300 ms', 'Baseline JIT 66.7%', 'Interpreted 33.3%']);
  });

  await check('zooms in on a click and out on Escape', async () => {
    assert.equal(await nameAt(page, 2, 0.7), 'render');
    await page.mouse.down();
    await page.mouse.up();
    assert.equal(await nameAt(page, 2, 0.1), 'render');
    assert.equal(await nameAt(page, 3, 0.2), '(garbage collector)');
    await page.keyboard.press('Escape');
    assert.equal(await nameAt(page, 2, 0.1), 'parse');
  });

  await check('searches', async () => {
    await page.keyboard.type('/REND');
    assert.deepEqual(await functionsOnPage(page), ['render']);
    assert.equal(await page.textContent('#matches'), 'Matches: 200 ms, 37.0%');
    assert.deepEqual(await colorAt(page, 2, 0.7), await colorNamed(page, 'match'));
    assert.deepEqual(await colorAt(page, 2, 0.3), await colorNamed(page, 'muted'));
  });

  await check('inverts', async () => {
    await page.check('#inverted');
    assert.equal(await nameAt(page, 1, 0.9), '(garbage collector)');
    assert.equal(await nameAt(page, 2, 0.9), 'render');
    assert.equal(await nameAt(page, 3, 0.9), 'main');
  });

  await check('sorts the table', async () => {
    assert.deepEqual(await functionsOnPage(page), ['parse', 'render', '(garbage collector)', HOSTILE, 'main']);
    await page.click('th:text-is("Total")');
    assert.deepEqual((await rowsOf(page, 'tbody tr'))[0], ['0 ms', '0.0%', '500 ms', '92.6%', 'main app.js:1']);
    await page.click('th:text-is("Total")');
    assert.equal((await functionsOnPage(page))[0], HOSTILE);
  });

  await check('keeps the range dragged on the timeline', async () => {
    const { x, y, width } = await page.locator('#timeline').boundingBox();
    await page.mouse.move(x + (width * 399.5) / 500, y + 30);
    await page.mouse.down();
    await page.mouse.move(x + (width * 459.5) / 500, y + 30);
    await page.mouse.up();
    assert.equal(await samplesOnPage(page), 60);
    assert.deepEqual(await functionsOnPage(page), ['render', '(garbage collector)', 'main']);
    await page.click('#reset-range');
    assert.equal(await samplesOnPage(page), 540);
  });

  await check('shows one thread', async () => {
    await page.selectOption('#thread', { label: 'worker' });
    assert.equal(await samplesOnPage(page), 40);
    assert.deepEqual(await functionsOnPage(page), [HOSTILE]);
  });

  await check('shows source, as text, with samples by line', async () => {
    await page.click('tbody tr:has-text("parse")');
    const lines = await rowsOf(page, '.line');
    assert.deepEqual(lines.map((line) => line[3]), SOURCE);
    assert.deepEqual([lines[2], lines[3], lines[6]].map((line) => line.slice(0, 3)),
      [['100', '100', '3'], ['200', '200', '4'], ['150', '200', '7']]);
    assert.equal(await page.locator('img').count(), 0);
  });

  await check('gives the graph more room when the legend is dragged', async () => {
    const before = await page.locator('#flame-canvas').boundingBox();
    await page.dragAndDrop('#legend-bar', 'tbody tr:nth-child(4)');
    assert.ok((await page.locator('#flame-canvas').boundingBox()).height > before.height + 50);
  });
}));

test('a comparison tells the function that got slower from the rest', () => {
  const logs = [makeLog('before.log'), makeLog('after.log', { renderTicks: 450 })];
  assert.match(tickproc('--compare', ...logs), /Slower:\n +150\.0 +450\.0 +\+300\.0 +\+200% .* render app\.js:6\n\nFaster:\n {2}none/);
  return inPage(convert('html', '--compare', ...logs), async (page) => {
    const rows = await rowsOf(page, 'tbody tr');
    assert.deepEqual(rows[0], ['+300 ms', '150 ms', '450 ms', '+300 ms', 'render app.js:6']);
    assert.ok(rows.slice(1).every(([change]) => change === 'noise'));
    const [red, , blue] = await colorAt(page, 2, 0.3);
    assert.ok(red > blue + 50);
    assert.equal(await nameAt(page, 2, 0.8), 'parse');
    assert.deepEqual(await colorAt(page, 2, 0.8), await colorNamed(page, 'muted'));
  });
});

test('a profile without samples opens', () => {
  fs.writeFileSync(scratch('empty.log'), 'v8-version,14,6,202,34,0\nprofiler,begin,1000\n');
  return inPage(convert('html', 'empty.log'), async (page) => {
    await page.check('#inverted');
    await page.hover('#timeline');
    assert.equal(await samplesOnPage(page), 0);
  });
});
