// Each thread's samples in order of time, and the calls that they show. A call is a run of
// neighbouring samples whose stacks have the same items down to its depth.
import { sampleTest } from './selection.js';

/**
 * @import { Stacks } from './stacks.js'
 * @typedef {{lane: Lane, depth: number, first: number, last: number}} Call
 * @typedef {{samples: number[], breaks: Set<number>, markers: number[]}} LaneContents
 *   `breaks` are the places in `samples` at which the filter left some out.
 */

/** Calls go on through a pause as short as another program's turn on the CPU. A longer one ends them. */
const LONGEST_PAUSE_US = 25_000;
const MOST_MARKER_ROWS = 4;

/** The first index below `length` that passes a test which all later ones pass too.
 * @param {number} length @param {(index: number) => boolean} passes */
function firstPassing(length, passes) {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Finds a stack's caller at any depth in logarithmic time, by one long jump for each stack. */
class Ancestry {
  /** @param {Stacks} stacks */
  constructor(stacks) {
    this.stacks = stacks;
    const depth = (this.depth = new Int32Array(stacks.count));
    const jump = (this.jump = new Int32Array(stacks.count));
    for (let stack = 1; stack < stacks.count; stack++) {
      const caller = stacks.caller[stack], far = jump[caller];
      depth[stack] = depth[caller] + 1;
      // Two jumps of one length make one of twice the length, as in a skew-binary number.
      jump[stack] = depth[caller] - depth[far] === depth[far] - depth[jump[far]] ? jump[far] : caller;
    }
  }

  /** The stack's first `length` frames. @param {number} stack @param {number} length */
  cut(stack, length) {
    const { depth, jump, stacks: { caller } } = this;
    while (depth[stack] > length) stack = depth[jump[stack]] >= length ? jump[stack] : caller[stack];
    return stack;
  }

  /** How many items two stacks have in common, from the root. @param {number} a @param {number} b */
  sharedDepth(a, b) {
    const { depth, stacks: { caller, item } } = this;
    let shared = Math.min(depth[a], depth[b]);
    for (a = this.cut(a, shared), b = this.cut(b, shared); a !== b; a = caller[a], b = caller[b]) {
      if (item[a] !== item[b]) shared = depth[a] - 1;
    }
    return shared;
  }
}

export class Lane {
  /** @param {Ancestry} ancestry @param {number} thread @param {LaneContents} contents */
  constructor(ancestry, thread, { samples, breaks, markers }) {
    const { profile, folded } = ancestry.stacks;
    const { time, duration, stack } = profile.samples;
    this.profile = profile;
    this.ancestry = ancestry;
    this.name = profile.data.threads[thread];
    this.samples = samples;
    this.count = samples.length;
    this.stack = new Int32Array(this.count);
    this.start = new Float64Array(this.count);
    this.end = new Float64Array(this.count);
    /** The depth down to which each sample continues the calls of the one before it. */
    this.continued = new Int32Array(this.count);
    this.depth = 0;
    const longestPause = Math.max(LONGEST_PAUSE_US, 2 * profile.data.interval);
    for (let i = 0; i < this.count; i++) {
      this.stack[i] = folded[stack[samples[i]]];
      this.start[i] = time[samples[i]];
      this.end[i] = this.start[i] + duration[samples[i]];
      this.depth = Math.max(this.depth, ancestry.depth[this.stack[i]]);
      if (i === 0) continue;
      this.end[i - 1] = Math.min(this.end[i - 1], this.start[i]);
      if (breaks.has(i) || this.start[i] - this.end[i - 1] > longestPause) continue;
      this.end[i - 1] = this.start[i];
      this.continued[i] = ancestry.sharedDepth(this.stack[i - 1], this.stack[i]);
    }
    this.markerRows = this.#packMarkers(markers);
  }

  /** Puts each marker in the first row with room for it. The last row takes what is left. @param {number[]} markers */
  #packMarkers(markers) {
    const { start, end } = this.profile.data.markers;
    /** @type {number[][]} */
    const rows = [];
    for (const marker of markers.sort((a, b) => start[a] - start[b] || end[b] - end[a])) {
      const free = rows.findIndex((row) => end[row[row.length - 1]] <= start[marker]);
      (rows[free >= 0 ? free : Math.min(rows.length, MOST_MARKER_ROWS - 1)] ??= []).push(marker);
    }
    return rows;
  }

  /** The first sample that ends after `time`. @param {number} time */
  indexAt(time) {
    return firstPassing(this.count, (i) => this.end[i] > time);
  }

  /** A sample's stack down to `depth`, or 0 if it is not that deep. @param {number} index @param {number} depth */
  stackAt(index, depth) {
    return this.ancestry.depth[this.stack[index]] < depth ? 0 : this.ancestry.cut(this.stack[index], depth);
  }

  /** The whole call that a sample is part of. @param {number} index @param {number} depth @returns {Call} */
  callAt(index, depth) {
    let first = index, last = index;
    while (this.continued[first] >= depth) first--;
    while (last + 1 < this.count && this.continued[last + 1] >= depth) last++;
    return { lane: this, depth, first, last };
  }

  /** @param {Call} call */
  costOf({ first, last }) {
    const cost = { ticks: 0, weight: 0 };
    for (let i = first; i <= last; i++) {
      cost.ticks += this.profile.samples.ticks[this.samples[i]];
      cost.weight += this.profile.measures[0].weights[this.samples[i]];
    }
    return cost;
  }

  /** The calls of wanted items, in order of time. @param {Uint8Array} wanted @param {import('./state.js').Span} span */
  *callsOf(wanted, [from, to]) {
    const { stacks, depth } = this.ancestry;
    const holdsWanted = stacks.holding(wanted);
    const first = this.indexAt(from);
    for (let i = first; i < this.count && this.start[i] < to; i++) {
      const seen = i === first ? 0 : this.continued[i];
      const depths = [];
      for (let stack = this.stack[i]; holdsWanted[stack] && depth[stack] > seen; stack = stacks.caller[stack]) {
        if (wanted[stacks.item[stack]]) depths.push(depth[stack]);
      }
      for (const begun of depths.reverse()) yield this.callAt(i, begun);
    }
  }
}

/** A lane for each thread that has something to show. @param {Stacks} stacks @param {import('./selection.js').Filter} filter */
export function makeLanes(stacks, filter) {
  const { profile } = stacks;
  const passes = sampleTest(profile, filter);
  /** @type {LaneContents[]} */
  const threads = profile.data.threads.map(() => ({ samples: [], breaks: new Set(), markers: [] }));
  profile.samples.thread.forEach((thread, i) => {
    const { samples, breaks } = threads[thread];
    if (passes(i)) samples.push(i);
    else breaks.add(samples.length);
  });
  profile.data.markers.thread.forEach((thread, i) =>
    (filter.thread < 0 || thread === filter.thread) && threads[thread].markers.push(i));
  const ancestry = new Ancestry(stacks);
  return threads.flatMap((contents, thread) =>
    (contents.samples.length || contents.markers.length ? new Lane(ancestry, thread, contents) : []));
}
