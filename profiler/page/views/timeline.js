// The VM's state over the whole run, on which the reader chooses a range.
import { formatMoment, formatShare } from '../model/format.js';
import { Memo } from '../model/scene.js';
import { sampleTest } from '../model/selection.js';
import { spanWithin } from '../model/state.js';
import { AXIS_HEIGHT, drawAxis } from './axis.js';
import { byId, element, onKeys, swatch } from './dom.js';
import { beginDrawing, colorOf } from './paint.js';
import { hideTooltip, showTooltip } from './tooltip.js';

/**
 * @import { Scene } from '../model/scene.js'
 * @import { Span } from '../model/state.js'
 */

/** @type {Record<string, string>} */
const STATE_COLORS = {
  js: 'script', gc: 'gc', parser: 'compiler', 'bytecode compiler': 'compiler', compiler: 'compiler', external: 'native',
};
/** With fewer, the jitter of the ticks looks like pauses. */
const TICKS_A_COLUMN = 3;
const SHORTEST_DRAG = 4;
const KEY_STEPS = 50;

export class Timeline {
  #canvas = byId('timeline', HTMLCanvasElement);
  #memo = new Memo();
  #scene;
  #update;
  /** Where the keyboard will begin a range, in steps. */
  #caret = 0;

  /** @param {Scene} scene @param {import('../model/state.js').Update} update */
  constructor(scene, update) {
    this.#scene = scene;
    this.#update = update;
    this.#canvas.hidden = !scene.profile.hasTimeline;
    this.#listenToPointers();
    onKeys(this.#canvas, {
      ArrowLeft: ({ shiftKey }) => this.#step(-1, shiftKey),
      ArrowRight: ({ shiftKey }) => this.#step(1, shiftKey),
      Escape: () => update({ range: null, window: null }),
    });
    this.#canvas.onfocus = this.#canvas.onblur = () => this.show(this.#scene);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    if (scene.profile.hasTimeline) this.#draw(scene.state.range);
  }

  #listenToPointers() {
    const canvas = this.#canvas;
    const { duration } = this.#scene.profile;
    let anchor = 0;
    /** @param {number} x */
    const timeAt = (x) => Math.round(Math.min(Math.max(x / canvas.clientWidth, 0), 1) * duration);
    /** @param {PointerEvent} event @returns {Span | null} */
    const rangeTo = ({ offsetX: x }) => {
      const from = timeAt(Math.min(anchor, x)), to = timeAt(Math.max(anchor, x));
      return Math.abs(x - anchor) >= SHORTEST_DRAG && from < to ? [from, to] : null;
    };
    canvas.onpointerdown = ({ offsetX, pointerId, button }) => {
      anchor = offsetX;
      if (button === 0) canvas.setPointerCapture(pointerId);
      hideTooltip();
    };
    canvas.onpointermove = (event) => {
      const { top, bottom } = canvas.getBoundingClientRect();
      if (canvas.hasPointerCapture(event.pointerId)) this.#draw(rangeTo(event));
      else showTooltip(this.#describe(timeAt(event.offsetX)), { x: event.clientX + 12, top, bottom });
    };
    canvas.onpointerleave = hideTooltip;
    canvas.onpointercancel = () => this.show(this.#scene);
    canvas.onpointerup = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.#update({ range: rangeTo(event), window: null });
    };
  }

  /** Moves the caret or the range; with Shift, the range's free end. @param {1 | -1} direction @param {boolean} extend */
  #step(direction, extend) {
    const { state: { range }, profile: { duration } } = this.#scene;
    const step = Math.max(duration / KEY_STEPS, 1);
    const caret = Math.round(this.#caret * step);
    if (extend) {
      const [fixed, free] = !range ? [caret, caret] : range[1] === caret ? [range[1], range[0]] : range;
      const moved = Math.round(Math.min(Math.max(free + direction * step, 0), duration));
      const span = /** @type {Span} */ ([Math.min(fixed, moved), Math.max(fixed, moved)]);
      this.#update({ range: span[1] - span[0] > step / 2 ? span : null, window: null }, range ? 'same step' : 'new step');
    } else if (range) {
      this.#update({ range: spanWithin(range[0] + direction * step, range[1] - range[0], [0, duration]), window: null }, 'same step');
    } else {
      this.#caret = Math.min(Math.max(this.#caret + direction, 0), KEY_STEPS);
      this.#draw(null);
    }
  }

  /** For each VM state, how many threads were in it, on average, in each column. */
  get #loads() {
    const { profile, state: { thread, labels } } = this.#scene;
    const { samples, duration, data } = profile;
    const count = Math.max(1, Math.round(Math.min(this.#canvas.clientWidth / 3, duration / data.interval / TICKS_A_COLUMN)));
    return this.#memo.get('loads', [count, thread, JSON.stringify(labels)], () => {
      const passes = sampleTest(profile, { thread, labels, range: null, idle: true });
      const loads = data.states.map(() => new Float64Array(count));
      const columnTime = duration / count;
      for (let i = 0; i < samples.count; i++) {
        if (!passes(i)) continue;
        const start = samples.time[i] / columnTime, end = Math.min(start + samples.duration[i] / columnTime, count);
        for (let column = Math.floor(start); column < end; column++) {
          loads[samples.state[i]][column] += Math.min(end, column + 1) - Math.max(start, column);
        }
      }
      return loads;
    });
  }

  /** @param {number} state */
  #colorOfState(state) {
    const { isIdle, data } = this.#scene.profile;
    return isIdle[state] ? 'idle' : STATE_COLORS[data.states[state]] ?? 'other';
  }

  /** @param {number} time */
  #describe(time) {
    const { duration, data } = this.#scene.profile;
    const loads = this.#loads.map((columns) => columns[Math.min(Math.floor((time / duration) * columns.length), columns.length - 1)]);
    const sum = loads.reduce((a, b) => a + b);
    return [
      [formatMoment(time, duration / 1000)],
      ...data.states.flatMap((state, i) => (loads[i] ? [[swatch(this.#colorOfState(i)), `${state} ${formatShare(loads[i], sum)}`]] : [])),
      [element('span', 'faint', 'Drag to select a range')],
    ];
  }

  /** @param {Span | null} range */
  #draw(range) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const { profile: { duration }, state, window } = this.#scene;
    /** @param {Span} span */
    const edgesOf = (span) => span.map((time) => (time / duration) * width);
    const context = beginDrawing(this.#canvas);
    this.#drawStates(context, width, height);
    drawAxis(context, [0, duration], width);
    if (range) {
      const [left, right] = edgesOf(range);
      context.fillStyle = colorOf('veil');
      context.fillRect(0, AXIS_HEIGHT, left, height);
      context.fillRect(right, AXIS_HEIGHT, width - right, height);
      context.strokeStyle = colorOf('accent');
      context.lineWidth = 2;
      context.strokeRect(left, AXIS_HEIGHT, right - left, height - AXIS_HEIGHT - 1);
    }
    context.fillStyle = colorOf('accent');
    if (state.view === 'chart' && state.window) {
      const [left, right] = edgesOf(window);
      context.fillRect(left, height - 5, Math.max(right - left, 3), 5);
    }
    if (!range && this.#canvas.matches(':focus-visible')) context.fillRect((this.#caret / KEY_STEPS) * (width - 2), 0, 2, height);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height */
  #drawStates(context, width, height) {
    const { profile, state: { thread } } = this.#scene;
    const loads = this.#loads, count = loads[0].length;
    const busy = loads[0].map((_, column) => loads.reduce((sum, columns, state) => sum + (profile.isIdle[state] ? 0 : columns[column]), 0));
    // The full height is one busy thread, or as many as there were at the busiest.
    const peak = Math.max(1, Math.min(thread >= 0 ? 1 : profile.data.threads.length, Math.max(...busy)));
    /** @param {number} column */
    const edge = (column) => Math.round((column * width) / count);
    const tops = new Float64Array(count).fill(height);
    loads.forEach((columns, state) => {
      if (profile.isIdle[state]) return;
      context.fillStyle = colorOf(this.#colorOfState(state));
      columns.forEach((load, column) => {
        const size = (load / Math.max(peak, busy[column])) * (height - AXIS_HEIGHT);
        if (size) context.fillRect(edge(column), (tops[column] -= size), edge(column + 1) - edge(column), size);
      });
    });
  }
}
