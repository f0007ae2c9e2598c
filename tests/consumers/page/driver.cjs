// Works our page as its reader does, in Chromium or Firefox. Puppeteer drives both as Debian ships them.
const assert = require('assert/strict');
const { execFileSync } = require('child_process');
const { pathToFileURL } = require('url');
const { requirePackage } = require('../packages.cjs');

const which = (command) => execFileSync('which', [command], { encoding: 'utf8' }).trim();

const LAUNCH_OPTIONS = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM ?? which('chromium'),
    args: ['--no-sandbox', '--disable-gpu', '--disable-quic'],
  }),
  firefox: () => ({ browser: 'firefox', executablePath: process.env.FIREFOX ?? which('firefox-esr') }),
};

class Driver {
  static async launch(name) {
    const browser = await requirePackage('puppeteer-core').launch({ ...LAUNCH_OPTIONS[name](), timeout: 120_000 });
    const driver = Object.assign(new Driver(), { browser, faults: [], visits: 0 });
    await driver.replaceTab();
    return driver;
  }

  async replaceTab() {
    await this.page?.close();
    const page = (this.page = await this.browser.newPage());
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
  }

  // Opens a page afresh for `use`, and fails if it throws or logs an error meanwhile.
  async visit(file, use, { width = 1500, height = 800, hash = '' } = {}) {
    await this.page.setViewport({ width, height });
    // Without a new query, a visit to the same file would only move to the fragment.
    await this.page.goto(`${pathToFileURL(file).href}?${this.visits++}#${hash}`);
    await use();
    assert.deepEqual(this.faults.splice(0), []);
  }

  // Waits for what the page does when it hears of a scroll or a step in history.
  until(test, ...args) { return this.page.waitForFunction(test, { polling: 20 }, ...args); }

  text(selector) { return this.page.$eval(selector, (node) => node.textContent); }
  texts(selector) { return this.page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent)); }
  isShown(selector) { return this.page.$eval(selector, (node) => node.checkVisibility()); }
  box(selector) { return this.page.$eval(selector, (node) => node.getBoundingClientRect().toJSON()); }
  cells(selector) {
    return this.page.$$eval(selector, (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())));
  }

  tooltip() { return this.texts('#tooltip:not([hidden]) > div'); }
  functions() { return this.texts('tbody .name'); }
  async samples() { return parseInt((await this.text('#summary')).replaceAll(',', '')); }
  async clickRow(name) { await this.page.click(`tbody tr:nth-child(${(await this.functions()).indexOf(name) + 1})`); }

  // Each key may have a modifier, as in "Shift+Enter".
  async press(...keys) {
    for (const [key, modifier] of keys.map((chord) => chord.split(/\+(?=.)/).reverse())) {
      if (modifier) await this.page.keyboard.down(modifier);
      await this.page.keyboard.press(key);
      if (modifier) await this.page.keyboard.up(modifier);
    }
  }

  async tabTo(selector) {
    const direction = await this.page.$eval(selector, (node) =>
      (document.activeElement.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING ? 'Tab' : 'Shift+Tab'));
    for (let presses = 0; !await this.page.$eval(selector, (node) => node === document.activeElement); presses++) {
      assert.ok(presses < 30, `Tab does not reach ${selector}`);
      await this.press(direction);
    }
  }

  // The point in a row of the graph, at a share of its width.
  pointIn(row, share) {
    return this.page.$eval('#flame', (pane, row, share) => {
      const { x, y } = pane.getBoundingClientRect();
      const height = parseFloat(getComputedStyle(pane).getPropertyValue('--row'));
      return [Math.round(x + pane.clientWidth * share), Math.round(y + (row + 0.5) * height - pane.scrollTop)];
    }, row, share);
  }

  async hover(row, share) {
    await this.page.mouse.move(...await this.pointIn(row, share));
    return this.tooltip();
  }

  async nameAt(row, share) { return (await this.hover(row, share))[0]; }

  // The name in page.css of a bar's colour, clear of its text and outline; else its red, green and blue.
  colorAt(row, share) {
    return this.page.$eval('#flame-canvas', (canvas, row, share) => {
      const style = getComputedStyle(canvas);
      const y = row * parseFloat(style.getPropertyValue('--row')) + 3;
      const rgb = [...canvas.getContext('2d').getImageData(canvas.width * share, y, 1, 1).data.slice(0, 3)];
      const hex = `#${rgb.map((part) => part.toString(16).padStart(2, '0')).join('')}`;
      return ['interpreted', 'baseline', 'script', 'gc', 'match', 'muted'].find((name) => style.getPropertyValue(`--${name}`) === hex) ?? rgb;
    }, row, share);
  }

  // Drags between two shares of an element's width, with "mouse" or "finger".
  async drag(selector, from, to, pointer = 'mouse') {
    const { x, y, width } = await this.box(selector);
    const [start, end] = [from, to].map((share) => [Math.round(x + width * share), Math.round(y + 30)]);
    const { mouse, touchscreen } = this.page;
    if (pointer === 'finger') {
      const touch = await touchscreen.touchStart(...start);
      await touch.move(...end);
      await touch.end();
    } else {
      await mouse.move(...start);
      await mouse.down();
      await mouse.move(...end);
      await mouse.up();
    }
  }
}

module.exports = { BROWSERS: Object.keys(LAUNCH_OPTIONS), Driver };
