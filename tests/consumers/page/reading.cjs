// What the page shows, read with a mouse.
const assert = require('assert/strict');
const { HOSTILE, SOURCE } = require('../made_log.cjs');
const inputs = require('./inputs.cjs');

module.exports = (check, ui) => [
  check('colours bars by tier and kind', inputs.made, async () => {
    assert.deepEqual([await ui.colorAt(1, 0.3), await ui.colorAt(2, 0.3), await ui.colorAt(3, 0.6)], ['interpreted', 'baseline', 'gc']);
    assert.deepEqual(await ui.hover(2, 0.3),
      ['parse', '/made/app.js:2', '300 ms, 55.6%, 300 samples', 'Self 300 ms', 'Baseline JIT 66.7%', 'Interpreted 33.3%']);
  }),

  check('zooms in on a click and out on Escape', inputs.made, async () => {
    await ui.page.mouse.click(...await ui.pointIn(2, 0.7));
    assert.deepEqual([await ui.nameAt(2, 0.1), await ui.nameAt(3, 0.2)], ['render', '(garbage collector)']);
    await ui.press('Escape');
    assert.equal(await ui.nameAt(2, 0.1), 'parse');
  }),

  check('inverts', inputs.made, async () => {
    await ui.page.click('#inverted');
    assert.deepEqual([await ui.nameAt(1, 0.9), await ui.nameAt(2, 0.9), await ui.nameAt(3, 0.9)], ['(garbage collector)', 'render', 'main']);
  }),

  check('searches, whatever the case and the spaces around the term', inputs.made, async () => {
    await ui.page.keyboard.type('/ REND ');
    assert.deepEqual(await ui.functions(), ['render']);
    assert.equal(await ui.text('#matches'), 'Matches: 200 ms, 37.0%');
    assert.deepEqual([await ui.colorAt(2, 0.7), await ui.colorAt(2, 0.3)], ['match', 'muted']);
  }),

  check('brings each match into view, wide enough to read', inputs.haystack, async () => {
    await ui.page.keyboard.type('/needle');
    for (const [key, name, row] of [['Enter', 'needleA', 81], ['Enter', 'needleB', 41], ['Enter', 'needleA', 81], ['Shift+Enter', 'needleB', 41]]) {
      await ui.press(key);
      assert.equal((await ui.tooltip())[0], name);
      assert.equal(await ui.nameAt(row, 0.5), name);
    }
  }),

  check("brings a table row's function into view", inputs.haystack, async () => {
    await ui.clickRow('needleA');
    assert.equal(await ui.nameAt(81, 0.5), 'needleA');
  }),

  check('keeps the tooltip true while the graph scrolls', inputs.haystack, async () => {
    assert.equal(await ui.nameAt(3, 0.5), 'level2');
    await ui.page.$eval('#flame', (pane) => pane.scrollBy(0, 10 * parseFloat(getComputedStyle(pane).getPropertyValue('--row'))));
    await ui.until(() => document.querySelector('#tooltip > div').textContent === 'level12');
  }),

  check('sorts the table, and shows its top', inputs.haystack, async () => {
    await ui.page.$eval('#functions', (pane) => pane.scrollTo(0, 2000));
    await ui.page.click('th:nth-child(3) button');
    assert.deepEqual((await ui.cells('tbody tr'))[0], ['0 ms', '0.0%', '5.00 s', '98.0%', 'level0 gone.js:1']);
    await ui.page.click('th:nth-child(3) button');
    assert.match((await ui.functions())[0], /^straw/);
  }),

  check('keeps the range dragged on the timeline', inputs.made, async () => {
    await ui.drag('#timeline', 399.5 / 500, 459.5 / 500);
    assert.equal(await ui.samples(), 60);
    assert.deepEqual(await ui.functions(), ['render', '(garbage collector)', 'main']);
    await ui.page.click('#reset-range');
    assert.equal(await ui.samples(), 540);
  }),

  check('keeps one thread, or one label', inputs.made, async () => {
    await ui.page.select('#thread', '1');
    assert.deepEqual([await ui.samples(), await ui.functions()], [40, [HOSTILE]]);
    await ui.page.select('#thread', '-1');
    await ui.page.select('#labels select', 'route=/a');
    assert.deepEqual([await ui.samples(), await ui.functions()], [300, ['parse', 'main']]);
  }),

  check('charts calls and markers in order of time', inputs.made, async () => {
    await ui.page.click('#view-chart');
    assert.deepEqual(await ui.hover(1, 0.95), ['Major GC', 'heap full', '50.0 ms from 450.0 ms']);
    assert.deepEqual(await ui.hover(3, 0.1), ['parse', '/made/app.js:2', '300 ms, 300 samples', 'From 0 ms to 300 ms']);
    assert.deepEqual(await ui.hover(3, 0.7), ['render', '/made/app.js:6', '200 ms, 200 samples', 'From 300 ms to 500 ms']);
    assert.deepEqual([await ui.nameAt(4, 0.85), await ui.nameAt(4, 0.95)], [undefined, '(garbage collector)']);
    assert.deepEqual([await ui.nameAt(5, 0.5), await ui.nameAt(6, 0.05)], ['worker', HOSTILE]);
    await ui.page.mouse.click(...await ui.pointIn(3, 0.7));
    assert.equal(await ui.nameAt(3, 0.2), 'render');
    await ui.drag('#flame', 0.1, 0.6);
    assert.equal(await ui.nameAt(3, 0.2), 'parse');
  }),

  check('lists callers and callees, and follows them', inputs.made, async () => {
    await ui.clickRow('render');
    assert.deepEqual(await ui.cells('#callers .call'), [['200 ms', '100.0%', 'main app.js:1']]);
    assert.deepEqual(await ui.cells('#callees .call'), [['50.0 ms', '25.0%', '(garbage collector)']]);
    await ui.page.click('#callers .call');
    assert.deepEqual(await ui.texts('#callees .name'), ['parse', 'render']);
  }),

  check('groups by package and by file', inputs.packages, async () => {
    await ui.page.select('#group', 'package');
    assert.deepEqual((await ui.cells('tbody tr')).map(([self, , total, , name]) => [name, self, total]),
      [['web', '60.0 ms', '90.0 ms'], ['@team/log', '30.0 ms', '30.0 ms'], ['(application)', '10.0 ms', '100 ms']]);
    assert.deepEqual([await ui.nameAt(2, 0.1), await ui.nameAt(3, 0.1), await ui.nameAt(3, 0.5)], ['web', '@team/log', undefined]);
    await ui.page.select('#group', 'file');
    assert.deepEqual(await ui.functions(), ['path.js', 'log/index.js', 'gone.js', 'web/index.js']);
  }),

  check('shows source, as text, with samples by line', inputs.made, async () => {
    assert.deepEqual(await ui.texts('.line code'), SOURCE);
    const lines = await ui.cells('.line');
    assert.deepEqual([2, 3, 6].map((i) => lines[i].slice(0, 3)), [['100', '100', '3'], ['200', '200', '4'], ['150', '200', '7']]);
    assert.deepEqual(await ui.texts('img'), []);
  }),

  check('notes deopts and megamorphic sites under their line', inputs.sites, async () => {
    assert.deepEqual(await ui.texts('#source-sites button'), ['2 deopts', '1 megamorphic site']);
    assert.deepEqual((await ui.cells('.line')).slice(3, 6).map((cells) => cells[3]).sort(),
      ['deopt ×2 wrong map (deopt-eager)', 'megamorphic size (LoadIC)', 'scan();']);
  }),

  check('shows a function that is far along a very long line', inputs.minified, async () => {
    assert.match(await ui.text('.line.selected code'), /^function hot\(n\)\{return n\*42\}/);
  }),

  check('gives a .cpuprofile no line totals, and its ranges no lines', inputs.lines, async () => {
    assert.deepEqual((await ui.cells('.line')).slice(1, 3), [['30', '2', 'first();'], ['70', '3', 'second();']]);
    await ui.drag('#timeline', 0.1, 0.2);
    assert.deepEqual(await ui.texts('.count'), []);
    assert.match(await ui.text('#source-note'), /only for the whole run/);
  }),

  check('gives hit counts no timeline and no chart', inputs.counts, async () => {
    assert.deepEqual([await ui.samples(), await ui.isShown('#timeline'), await ui.isShown('#view-chart')], [100, false, false]);
    assert.deepEqual((await ui.hover(2, 0.1)).slice(0, 3), ['hot', '/made/gone.js:1', '70.0 ms, 70.0%, 70 samples']);
  }, { hash: 'view=chart&range=0_5000' }),

  check('flags a source that has changed', inputs.edited, async () => {
    assert.match(await ui.text('#source-empty'), /has changed/);
    assert.deepEqual(await ui.texts('.line'), []);
  }),

  check('cuts labels between whole characters', inputs.emoji, async () => {
    const labels = await ui.page.evaluate(() => {
      const drawn = [];
      CanvasRenderingContext2D.prototype.fillText = (text) => drawn.push(text);
      dispatchEvent(new Event('resize'));
      return drawn.filter((text) => text.endsWith('…'));
    });
    assert.ok(labels.length > 3);
    for (const label of labels) assert.equal(label.replaceAll('👩‍🔬', ''), '…');
  }),

  check('says so when no samples count', inputs.empty, async () => {
    assert.deepEqual([await ui.isShown('#flame-empty'), await ui.text('#functions-empty')], [true, 'No samples.']);
    await ui.page.click('#inverted');
    await ui.page.click('#view-chart');
    await ui.page.click('#idle');
    assert.deepEqual([await ui.isShown('#flame-empty'), await ui.functions()], [false, ['(idle)']]);
  }),

  check('tells the function that got slower from the rest', inputs.slower, async () => {
    const rows = await ui.cells('tbody tr');
    assert.deepEqual(rows[0], ['150 ms', '450 ms', '+300 ms', '200 ms', '500 ms', '+300 ms', 'render app.js:6']);
    assert.ok(rows.slice(1).every((row) => row[2] === 'noise'));
    assert.deepEqual((await ui.texts('th')).slice(0, 2), ['Self before', 'Self after']);
    const [red, , blue] = await ui.colorAt(2, 0.3);
    assert.ok(red > blue + 50);
    assert.deepEqual([await ui.nameAt(2, 0.8), await ui.colorAt(2, 0.8)], ['parse', 'muted']);
  }),

  check('puts what came and went near the top, and shows no other code for it', inputs.rewritten, async () => {
    assert.deepEqual((await ui.texts('tbody .item')).slice(0, 3).sort(),
      ['gone wrapper rewritten.js:2', 'new fresh rewritten.js:2', 'shared rewritten.js:3']);
    await ui.clickRow('wrapper');
    assert.match(await ui.text('#source-empty'), /^Not in the later run/);
    assert.deepEqual(await ui.texts('.line'), []);
    assert.deepEqual((await ui.hover(2, 0.1)).filter((_, i) => i % 3 === 0), ['wrapper', '420 ms → 0 ms: −420 ms, gone']);
  }),
];
