// The pane that shows the flame graph or the flame chart, and the ways to move about in it.
// Only the rows in view are drawn.
import { Memo } from '../model/scene.js';
import { spanWithin } from '../model/state.js';
import { drawAxis } from './axis.js';
import { barNearest, drawBar, outlineBar } from './bars.js';
import { byId, onKeys, rowHeightIn } from './dom.js';
import { FlameChart } from './flame_chart.js';
import { FlameGraph } from './flame_graph.js';
import { listenForGestures } from './gestures.js';
import { beginDrawing } from './paint.js';
import { hideTooltip, showTooltip } from './tooltip.js';

/**
 * @import { Scene } from '../model/scene.js'
 * @import { Bar, Layout, Target } from './bars.js'
 */

const FINGER_SLACK = 12;
const KEY_ZOOM = 1.5;
const KEY_PAN_SHARE = 0.2;

export class Graph {
  #pane = byId('flame');
  #canvas = byId('flame-canvas', HTMLCanvasElement);
  #memo = new Memo();
  #scene;
  #update;
  /** @type {Bar | undefined} The bar that was last tapped, found or reached by the keyboard. */
  #cursor;
  /** @type {PointerEvent | null} The mouse, while it is over the graph. */
  #mouse = null;
  /** Whether the tooltip tells of the cursor, and not of what is under the mouse. */
  #describesCursor = false;

  /** @param {Scene} scene @param {import('../model/state.js').Update} update */
  constructor(scene, update) {
    this.#scene = scene;
    this.#update = update;
    this.#listenToPointers();
    this.#listenToKeys();
  }

  /** @param {Scene} scene */
  show(scene) {
    const { state, selection } = (this.#scene = scene);
    const isChart = state.view === 'chart';
    this.#canvas.classList.toggle('pannable', isChart);
    byId('axis').hidden = !isChart;
    byId('flame-empty').hidden = selection.all.ticks > 0;
    byId('flame-empty').textContent = scene.profile.samples.count
      ? `No samples match. Try ${scene.profile.data.heap ? 'another label, or Allocated' : 'a wider range, another thread or label, or Idle'}.` : 'This profile has no samples.';
    this.#memo.get('shape', [state.view, state.inverted, state.group, state.run], () => { this.#pane.scrollTop = 0; });
    const place = isChart ? [scene.lanes, String(scene.window)] : [scene.zoomed, null];
    this.#memo.get('bars', [...place, this.#pane.clientWidth], () => { this.#cursor = undefined; });
    if (isChart) drawAxis(beginDrawing(byId('axis', HTMLCanvasElement)), scene.window, this.#pane.clientWidth);
    this.#draw();
  }

  /** Selects an item, and brings its first bar into view. @param {number} item */
  revealItem(item) {
    const { comparison, selection, items } = this.#scene;
    // What one run lacks can be seen only in the other's graph.
    const run = comparison?.after.byItem.total.ticks[item] ? 'after' : 'before';
    if (comparison && !selection.byItem.total.ticks[item]) this.#update({ run, zoom: null });
    const wanted = new Uint8Array(items.count);
    wanted[item] = 1;
    const [found] = this.#layout.find(wanted);
    if (found) this.#goTo(found(), false);
    else this.#update({ selected: item });
  }

  /** Goes to the next or the previous bar that matches the search. @param {1 | -1} step */
  revealMatch(step) {
    const { matches, selection, state } = this.#scene;
    if (!matches) return;
    const tour = this.#memo.get('tour', [matches, selection, state.view, state.inverted], () => ({ at: -1 }));
    const wanted = tour.at + step < 0 ? Infinity : tour.at + step;
    let index = -1, first, found;
    for (found of this.#layout.find(matches)) {
      first ??= found;
      if (++index === wanted) break;
    }
    // Both ends wrap around.
    if (index < wanted && step > 0) [index, found] = [0, first];
    tour.at = index;
    if (found) this.#goTo(found(), true);
  }

  /** @returns {Layout} */
  get #layout() {
    const width = this.#pane.clientWidth;
    return this.#memo.get('layout', [this.#scene, width], () =>
      new (this.#scene.state.view === 'chart' ? FlameChart : FlameGraph)(this.#scene, width));
  }

  #listenToPointers() {
    this.#pane.addEventListener('scroll', () => this.#draw());
    this.#canvas.addEventListener('pointermove', (event) => {
      if (event.pointerType === 'touch') return;
      this.#mouse = event;
      this.#describesCursor = false;
      this.#showTooltip();
    });
    this.#canvas.addEventListener('pointerleave', ({ pointerType }) => {
      if (pointerType === 'touch') return;
      this.#mouse = null;
      this.#showTooltip();
    });
    document.addEventListener('pointerdown', ({ target }) => target === this.#canvas || this.#stopDescribing());
    listenForGestures(this.#canvas, {
      tap: (event) => this.#tap(event),
      pan: (pixels) => this.#moveWindow(1, 0, pixels),
      zoom: (factor, x) => this.#moveWindow(factor, x, 0),
    });
  }

  #listenToKeys() {
    /** @param {1 | -1} step */
    const sideways = (step) => (/** @type {KeyboardEvent} */ { shiftKey }) => (shiftKey
      ? this.#moveWindow(1, 0, -step * KEY_PAN_SHARE * this.#pane.clientWidth)
      : this.#moveCursor((bar) => {
        const bars = this.#layout.barsIn(bar.row);
        return bars[bars.findIndex(({ x }) => x === bar.x) + step];
      }));
    /** @param {number} factor */
    const zoom = (factor) => () =>
      this.#moveWindow(factor, this.#cursor ? this.#cursor.x + this.#cursor.width / 2 : this.#pane.clientWidth / 2, 0);
    const zoomToCursor = () => this.#cursor && this.#goTo(this.#cursor.target(), true);
    onKeys(this.#pane, {
      ArrowLeft: sideways(-1),
      ArrowRight: sideways(1),
      ArrowUp: () => this.#moveCursor((bar) => this.#barAbove(bar)),
      ArrowDown: () => this.#moveCursor((bar) => this.#barBelow(bar)),
      Enter: zoomToCursor,
      ' ': zoomToCursor,
      '+': zoom(KEY_ZOOM),
      '=': zoom(KEY_ZOOM),
      '-': zoom(1 / KEY_ZOOM),
    });
    document.addEventListener('focusin', ({ target }) => target === this.#pane || this.#stopDescribing());
  }

  /** A finger cannot hover, so its first tap on a bar describes it, and the second zooms. @param {PointerEvent} event */
  #tap(event) {
    const isFinger = event.pointerType === 'touch';
    const bar = this.#barUnder(event, isFinger ? FINGER_SLACK : 0);
    const isSecond = this.#describesCursor && bar?.row === this.#cursor?.row && bar?.x === this.#cursor?.x;
    if (!bar) this.#stopDescribing();
    else if (isFinger && !isSecond) this.#select(bar);
    else this.#goTo(bar.target(), false);
  }

  /** @param {PointerEvent} event @param {number} slack */
  #barUnder({ clientX, clientY }, slack) {
    const { left, top } = this.#pane.getBoundingClientRect();
    const row = Math.floor((clientY - top + this.#pane.scrollTop) / rowHeightIn(this.#pane));
    return barNearest(this.#layout.barsIn(row), clientX - left, slack);
  }

  /** The caller, or the nearest bar of a row above. @param {Bar} bar */
  #barAbove({ row, x, width }) {
    let above;
    while (!above && --row >= 0) above = barNearest(this.#layout.barsIn(row), x + width / 2, Infinity);
    return above;
  }

  /** The widest callee or, in the chart, the nearest bar of a row below. @param {Bar} bar */
  #barBelow({ row, x, width }) {
    const [callee] = this.#layout.barsIn(row + 1)
      .filter((bar) => bar.x + bar.width / 2 >= x && bar.x + bar.width / 2 <= x + width)
      .sort((a, b) => b.width - a.width);
    let below = /** @type {Bar | undefined} */ (callee);
    const rowCount = this.#scene.state.view === 'chart' ? this.#layout.rowCount(row) : 0;
    while (!below && ++row < rowCount) below = barNearest(this.#layout.barsIn(row), x + width / 2, Infinity);
    return below;
  }

  /** @param {(from: Bar) => Bar | undefined} next */
  #moveCursor(next) {
    const layout = this.#layout;
    const bar = this.#cursor ? next(this.#cursor) ?? this.#cursor : layout.barsIn(layout.homeRow)[0] ?? layout.barsIn(0)[0];
    if (bar) this.#select(bar);
  }

  /** Zooms the chart by `factor` around `x`, and moves it right. @param {number} factor @param {number} x @param {number} pixels */
  #moveWindow(factor, x, pixels) {
    const { state, range, window: [from, to] } = this.#scene;
    if (state.view !== 'chart') return;
    const timePerPixel = (to - from) / this.#pane.clientWidth;
    const length = Math.max((to - from) / factor, 10);
    const window = spanWithin(from + (x * (1 - length / (to - from)) - pixels) * timePerPixel, length, range);
    this.#update({ window: length < range[1] - range[0] ? window : null }, 'same step');
  }

  /** @param {Bar} bar */
  #select(bar) {
    if (bar.item >= 0) this.#update({ selected: bar.item }, 'same step');
    this.#setCursor(bar, true, 1);
  }

  /** @param {Target} target @param {boolean} describes */
  #goTo({ changes, item, barIn }, describes) {
    this.#update(item >= 0 ? { ...changes, selected: item } : changes);
    this.#setCursor(barIn(this.#layout), describes, 4);
  }

  /** @param {Bar | undefined} bar @param {boolean} describes @param {number} rowsBelow To keep in view too. */
  #setCursor(bar, describes, rowsBelow) {
    this.#cursor = bar;
    this.#describesCursor = describes;
    if (bar) {
      const pane = this.#pane, height = rowHeightIn(pane);
      this.#stretchTo(bar.row + rowsBelow);
      pane.scrollTop = Math.min(Math.max(pane.scrollTop, (bar.row + 1 + rowsBelow) * height - pane.clientHeight), (bar.row - 1) * height);
    }
    this.#draw();
  }

  #stopDescribing() {
    this.#describesCursor = false;
    this.#showTooltip();
  }

  /** Gives the scroll bar its length. @param {number} lastRow */
  #stretchTo(lastRow) {
    byId('flame-extent').style.height = `${this.#layout.rowCount(lastRow) * rowHeightIn(this.#pane)}px`;
  }

  #draw() {
    const pane = this.#pane, height = rowHeightIn(pane);
    this.#canvas.style.height = `${pane.clientHeight}px`;
    this.#stretchTo(Math.ceil((pane.scrollTop + pane.clientHeight) / height));
    const { scrollTop, clientHeight } = pane;
    const { selected, selection } = this.#scene;
    const context = beginDrawing(this.#canvas);
    for (let row = Math.floor(scrollTop / height); selection.all.ticks && row * height < scrollTop + clientHeight; row++) {
      for (const bar of this.#layout.barsIn(row)) {
        drawBar(context, bar, row * height - scrollTop, height);
        if (bar.item >= 0 && bar.item === selected && bar.width > 4) outlineBar(context, bar, row * height - scrollTop, height, 'bar-text', 1);
      }
    }
    if (this.#cursor) outlineBar(context, this.#cursor, this.#cursor.row * height - scrollTop, height, 'accent', 2);
    this.#showTooltip();
  }

  #showTooltip() {
    const mouse = this.#describesCursor || this.#mouse?.buttons ? null : this.#mouse;
    const bar = this.#describesCursor ? this.#cursor : mouse && this.#barUnder(mouse, 0);
    this.#canvas.style.cursor = mouse && bar ? 'pointer' : '';
    const pane = this.#pane.getBoundingClientRect(), height = rowHeightIn(this.#pane);
    const top = bar ? pane.top + bar.row * height - this.#pane.scrollTop : Infinity;
    if (!bar || top + height <= pane.top || top >= pane.bottom || !this.#scene.selection.all.ticks) hideTooltip();
    else showTooltip(bar.describe(), { x: mouse ? mouse.clientX + 12 : pane.left + bar.x, top, bottom: top + height });
  }
}
