// The page by keyboard, by finger, at small widths, and through the browser's history.
const assert = require('assert/strict');
const inputs = require('./inputs.cjs');

const PHONE = { width: 390, height: 800 };

module.exports = (check, ui) => [
  check('the keyboard selects and zooms', inputs.made, async () => {
    await ui.tabTo('#flame');
    await ui.press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.deepEqual([(await ui.tooltip())[0], await ui.text('tr.selected .name')], ['render', 'render']);
    await ui.press('Enter');
    assert.equal(await ui.nameAt(2, 0.1), 'render');
  }),

  check('the keyboard zooms and pans the chart', inputs.made, async () => {
    await ui.tabTo('#view-chart');
    await ui.press('Enter');
    await ui.tabTo('#flame');
    await ui.press('=', '=', '=', '=', ...Array(5).fill('Shift+ArrowRight'));
    assert.equal(await ui.nameAt(3, 0.1), 'render');
  }),

  check('the keyboard sets a range', inputs.made, async () => {
    await ui.tabTo('#timeline');
    await ui.press(...Array(5).fill('ArrowRight'), 'Shift+ArrowRight', 'Shift+ArrowRight');
    assert.deepEqual([await ui.text('#reset-range'), await ui.samples()], ['50 ms to 70 ms', 20]);
    await ui.press('Escape');
    assert.equal(await ui.samples(), 540);
  }),

  check('the keyboard sorts, walks the table and the calls, and resizes', inputs.made, async () => {
    await ui.tabTo('th:nth-child(3) button');
    await ui.press('Enter');
    await ui.tabTo('#functions');
    await ui.press('Home');
    assert.equal(await ui.text('tr.selected .name'), 'main');
    await ui.tabTo('#calls-scroll');
    await ui.press('ArrowDown', 'ArrowDown', 'Enter');
    assert.equal(await ui.text('#calls-title .name'), 'render');
    const before = await ui.box('#flame');
    await ui.tabTo('#legend-bar');
    await ui.press('ArrowDown');
    assert.ok((await ui.box('#flame')).height > before.height + 30);
  }),

  check('Escape leaves the search box, and then clears it', inputs.made, async () => {
    await ui.page.keyboard.type('/parse');
    await ui.press('Escape');
    assert.deepEqual([await ui.page.evaluate(() => document.activeElement.id), await ui.functions()], ['flame', ['parse']]);
    await ui.press('Escape');
    assert.equal((await ui.functions()).length, 5);
  }),

  check('a reload keeps range, zoom and search, and Back undoes a step', inputs.made, async () => {
    await ui.drag('#timeline', 0.499, 0.999);
    await ui.page.mouse.click(...await ui.pointIn(2, 0.3));
    await ui.page.keyboard.type('/rend');
    await ui.until(() => location.hash.includes('search=rend'));
    await ui.page.reload();
    assert.deepEqual([await ui.samples(), await ui.nameAt(2, 0.9), await ui.functions()], [250, 'render', ['render']]);
    assert.equal(await ui.isShown('#reset-zoom'), true);
    await ui.page.evaluate(() => history.back());
    await ui.until(() => document.getElementById('reset-zoom').hidden);
    assert.equal(await ui.samples(), 250);
  }),

  check('the controls agree with the graph after leaving and coming back', inputs.made, async () => {
    await ui.page.click('#inverted');
    await ui.page.goto(`file://${inputs.packages()}`);
    await ui.page.evaluate(() => history.back());
    await ui.until(() => document.title.includes('made'));
    assert.deepEqual([await ui.page.$eval('#inverted', (box) => box.checked), await ui.nameAt(1, 0.1)], [true, 'parse']);
    // Puppeteer loses track of a Firefox tab once it has restored a page from its cache.
    await ui.replaceTab();
  }),

  check('an address that does not fit the profile opens it whole', inputs.made, async () => {
    assert.deepEqual([await ui.samples(), await ui.nameAt(1, 0.1), await ui.text('tr.selected .name')], [540, 'main', 'parse']);
  }, { hash: 'view=x&group=y&thread=9&range=9_3&zoom=999_2&selected=999&window=a' }),

  check('a tap tells of a bar, a second zooms, and a finger sets a range', inputs.made, async () => {
    await ui.page.touchscreen.tap(...await ui.pointIn(2, 0.7));
    assert.deepEqual((await ui.tooltip()).slice(0, 3), ['render', '/made/app.js:6', '200 ms, 37.0%, 200 samples']);
    assert.equal(await ui.isShown('#reset-zoom'), false);
    await ui.page.touchscreen.tap(...await ui.pointIn(2, 0.7));
    assert.equal(await ui.isShown('#reset-zoom'), true);
    await ui.drag('#timeline', 0.2, 0.4, 'finger');
    assert.deepEqual([await ui.samples(), await ui.functions()], [100, ['parse', 'main']]);
  }, PHONE),

  check('two fingers zoom the chart, and one pans it', inputs.made, async () => {
    const [[x, y], { touchscreen }] = [await ui.pointIn(3, 0.1), ui.page];
    const fingers = [await touchscreen.touchStart(x, y), await touchscreen.touchStart(x + 60, y)];
    await fingers[1].move(x + 180, y);
    for (const finger of fingers) await finger.end();
    assert.equal(await ui.nameAt(3, 0.9), 'parse');
    await ui.drag('#flame', 0.95, 0.05, 'finger');
    assert.equal(await ui.nameAt(3, 0.95), 'render');
  }, { ...PHONE, hash: 'view=chart' }),

  check('a phone reaches each pane by its tab', inputs.made, async () => {
    const panes = ['functions', 'calls', 'source'];
    for (const pane of panes.toReversed()) {
      await ui.page.click(`#tab-${pane}`);
      for (const other of panes) assert.equal(await ui.isShown(`#${other}`), other === pane);
    }
  }, PHONE),

  ...[390, 1024].flatMap((width) => [['profile', inputs.made, 4], ['comparison', inputs.slower, 6]].map(([name, input, columns]) =>
    check(`at ${width} px a ${name} keeps all its columns whole, and room for names`, input, async () => {
      const widths = await ui.page.$$eval('tbody tr:first-child td', (cells) => cells.map((cell) => [cell.clientWidth, cell.scrollWidth]));
      assert.equal(widths.filter(([room, needed]) => room > 0 && needed <= room).length, columns + 1);
      assert.ok(widths.at(-1)[0] >= 180);
      assert.equal(await ui.page.evaluate(() => document.body.scrollWidth), width);
    }, { width }))),
];
