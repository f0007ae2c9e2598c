// The flame chart's layout: time runs to the right, and each thread has its markers, then its calls.
// The cost of a row follows the width of the chart and not the number of samples: each column of
// pixels shows the sample at its middle.
import { formatCountOf, formatMoment, formatTime } from '../model/format.js';
import { spanWithin } from '../model/state.js';
import { READABLE_WIDTH, barColor, barNearest } from './bars.js';
import { element } from './dom.js';
import { colorOf } from './paint.js';

/**
 * @import { Call, Lane } from '../model/lanes.js'
 * @import { Span } from '../model/state.js'
 * @import { Bar, Layout, Target } from './bars.js'
 * @typedef {{index: number, continued: number}} Column
 *   A sample or -1, and the depth down to which no call has ended since the column before.
 */

const NARROWEST_MARKER = 3;

/** @implements {Layout} */
export class FlameChart {
  /** @type {Map<Lane, Column[]>} */
  #columns = new Map();

  /** @param {import('../model/scene.js').Scene} scene @param {number} width */
  constructor(scene, width) {
    this.scene = scene;
    this.width = width;
    const headings = scene.lanes.length > 1 ? 1 : 0;
    let rows = 0;
    /** Where each lane's rows are. Its calls of depth 1 follow its last row of markers. */
    this.bands = scene.lanes.map((lane) => {
      const top = rows, markers = top + headings, calls = markers + lane.markerRows.length;
      rows = calls + lane.depth;
      return { lane, top, markers, calls, end: rows };
    });
    this.homeRow = this.bands[0]?.calls ?? 0;
  }

  rowCount() {
    return this.bands.at(-1)?.end ?? 0;
  }

  /** @param {number} row @returns {Bar[]} */
  barsIn(row) {
    const band = this.bands.find(({ top, end }) => row >= top && row < end);
    if (!band) return [];
    if (row >= band.calls) return this.#callBars(row, band.lane, row - band.calls + 1);
    if (row >= band.markers) return this.#markerBars(row, band.lane.markerRows[row - band.markers]);
    return [this.#headingBar(row, band.lane)];
  }

  /** @param {Uint8Array} wanted */
  *find(wanted) {
    for (const { lane, calls } of this.bands) {
      for (const call of lane.callsOf(wanted, this.scene.range)) {
        yield () => {
          const span = this.#spanOf(call);
          const [left, right] = span.map((time) => this.#xOf(time));
          const target = this.#target(calls + call.depth - 1, this.#itemOf(call), span, 0.3);
          return right - left >= Math.min(READABLE_WIDTH, this.width) ? { ...target, changes: {} } : target;
        };
      }
    }
  }

  /** Times outside the window are at its edges. @param {number} time */
  #xOf(time) {
    const [from, to] = this.scene.window;
    return Math.min(Math.max((time - from) / (to - from), 0), 1) * this.width;
  }

  /** @param {Call} call @returns {Span} */
  #spanOf({ lane, first, last }) {
    return [lane.start[first], lane.end[last]];
  }

  /** @param {Call} call */
  #itemOf({ lane, first, depth }) {
    return this.scene.stacks.item[lane.stackAt(first, depth)];
  }

  /** @param {number} row @param {number} item @param {Span} span @param {number} share Of the width. @returns {Target} */
  #target(row, item, span, share) {
    const { range, profile } = this.scene;
    const from = Math.max(span[0], range[0]), to = Math.min(span[1], range[1]);
    const length = Math.max((to - from) / share, profile.data.interval);
    const window = spanWithin((from + to - length) / 2, length, range);
    return {
      changes: { window: window[1] - window[0] < range[1] - range[0] ? window : null },
      item,
      barIn: (layout) => {
        const chart = /** @type {FlameChart} */ (layout);
        return barNearest(chart.barsIn(row), (chart.#xOf(from) + chart.#xOf(to)) / 2, Infinity);
      },
    };
  }

  /** @param {Lane} lane */
  #columnsOf(lane) {
    let columns = this.#columns.get(lane);
    if (columns) return columns;
    this.#columns.set(lane, (columns = []));
    const [from, to] = this.scene.window;
    const step = (to - from) / this.width;
    let previous = -1;
    for (let x = 0; x < this.width; x++) {
      let index = lane.indexAt(from + (x + 0.5) * step);
      if (index === lane.count || lane.start[index] >= from + (x + 1) * step) {
        // Nothing from the middle on, but a short burst before it should not vanish.
        index = index > 0 && lane.end[index - 1] > from + x * step ? index - 1 : -1;
      }
      let continued = previous < 0 ? 0 : Infinity;
      for (let i = previous + 1; i <= index && continued; i++) continued = Math.min(continued, lane.continued[i]);
      columns.push({ index, continued });
      previous = index;
    }
    return columns;
  }

  /** @param {number} row @param {Lane} lane @param {number} depth */
  #callBars(row, lane, depth) {
    const { scene } = this;
    const { items, profile } = scene;
    const columns = this.#columnsOf(lane);
    /** @type {Bar[]} */
    const bars = [];
    for (let x = 0, end = 1; x < columns.length; x = end++) {
      const { index } = columns[x];
      const stack = index < 0 ? 0 : lane.stackAt(index, depth);
      if (!stack) continue;
      while (end < columns.length && columns[end].index >= 0 && columns[end].continued >= depth) end++;
      const item = scene.stacks.item[stack];
      // A long call can change tier on the way. It takes the colour that it has half way.
      const middle = lane.stackAt(columns[(x + end) >> 1].index, depth);
      bars.push({
        row, x, item,
        width: end - x,
        label: items.nameOf(item),
        note: () => items.placeOf(item),
        color: () => barColor(scene, item, () => profile.categoryOf(profile.data.stacks.frame[middle], scene.showsTiers)),
        describe: () => this.#describe(lane.callAt(index, depth)),
        target: () => this.#target(row, item, this.#spanOf(lane.callAt(index, depth)), 0.9),
      });
    }
    return bars;
  }

  /** @param {Call} call */
  #describe(call) {
    const { items, measure, profile } = this.scene;
    const item = this.#itemOf(call);
    const { weight, ticks } = call.lane.costOf(call);
    return [
      [items.nameOf(item)],
      [element('span', 'faint', items.placeOf(item, 'url'))],
      [`${measure.format(weight)}, ${formatCountOf(ticks, 'sample')}`],
      [`From ${this.#spanOf(call).map((time) => formatMoment(time, profile.data.interval)).join(' to ')}`],
    ];
  }

  /** @param {number} row @param {number[]} markers */
  #markerBars(row, markers) {
    const { window: [from, to], profile: { data } } = this.scene;
    const { name, detail, kind, start, end } = data.markers;
    /** @type {Bar[]} */
    const bars = [];
    let drawnTo = -Infinity;
    for (const marker of markers) {
      if (end[marker] < from || start[marker] > to) continue;
      const x = Math.min(this.#xOf(start[marker]), this.width - NARROWEST_MARKER);
      const width = Math.max(this.#xOf(end[marker]) - x, NARROWEST_MARKER);
      if (x + width < drawnTo + 1) continue;
      drawnTo = x + width;
      const length = end[marker] - start[marker];
      const color = data.kinds[kind[marker]] === 'other' ? 'marker' : data.kinds[kind[marker]];
      bars.push({
        row, x, width,
        item: -1,
        label: name[marker],
        note: () => detail[marker],
        color: () => colorOf(color),
        describe: () => [
          [name[marker]],
          [element('span', 'faint', detail[marker])],
          [`${length ? `${formatTime(length)} from` : 'At'} ${formatMoment(start[marker], 100)}`],
        ],
        target: () => this.#target(row, -1, [start[marker], end[marker]], 0.6),
      });
    }
    return bars;
  }

  /** @param {number} row @param {Lane} lane @returns {Bar} */
  #headingBar(row, lane) {
    return {
      row, x: 0, width: this.width, item: -1,
      label: lane.name,
      note: () => 'thread',
      color: () => colorOf('panel'),
      describe: () => [[lane.name], [formatCountOf(lane.count, 'sample')]],
      target: () => this.#target(row, -1, this.scene.range, 1),
    };
  }
}
