// What the views show: all that follows from the profile and one state. A result is the same
// object for as long as its inputs stay the same, so a view can tell cheaply what is new.
import { Comparison } from './comparison.js';
import { Items } from './items.js';
import { makeLanes } from './lanes.js';
import { Selection } from './selection.js';
import { Stacks } from './stacks.js';
import { spanWithin } from './state.js';
import { Tree } from './tree.js';

/** @import { Grouping, Span, State } from './state.js' */

/** Keeps the last result of each named computation. */
export class Memo {
  /** @type {Map<string, {inputs: unknown[], result: any}>} */
  #last = new Map();

  /** @template T @param {string} name @param {unknown[]} inputs @param {() => T} compute @returns {T} */
  get(name, inputs, compute) {
    let last = this.#last.get(name);
    if (!last?.inputs.every((input, i) => input === inputs[i])) this.#last.set(name, (last = { inputs, result: compute() }));
    return last.result;
  }
}

export class Scene {
  /** @type {Memo} */
  #memo;

  /** @param {import('./profile.js').Profile} profile @param {State} state @param {Scene} [previous] */
  constructor(profile, state, previous) {
    this.#memo = previous ? previous.#memo : new Memo();
    this.profile = profile;
    this.state = state;
    this.measure = profile.measures.find(({ id }) => id === state.measure) ?? profile.measures[0];
    this.stacks = this.#stacksBy(state.group);
    this.items = this.stacks.items;
    const compared = profile.data.comparison;
    const runs = compared ? [0, 1].map((run) => this.#select(state.group, run)) : [];
    this.comparison = compared ? this.#memo.get('comparison', runs, () => new Comparison(runs[0], runs[1], compared)) : null;
    this.selection = this.#select(state.group, this.#thread);
    this.matches = this.#memo.get('matches', [this.items, state.search], () => this.items.search(state.search));
    /** An item, or -1 if there are none. */
    this.selected = state.selected >= 0 && state.selected < this.items.count
      ? state.selected : this.#memo.get('first', [this.selection], () => this.#firstToLookAt());
    /** Whether lines and tiers are known for the samples that count. */
    this.knowsDetails = profile.facts.linesBySample || !(state.range || state.labels.length);
    /** Whether bars are coloured by tier. */
    this.showsTiers = state.view === 'chart' ? profile.facts.linesBySample : this.knowsDetails;
    /** @type {Span} */
    this.range = state.range ?? [0, profile.duration];
    this.window = state.window ? spanWithin(state.window[0], state.window[1] - state.window[0], this.range) : this.range;
  }

  get tree() {
    const { selection, comparison, state: { inverted } } = this;
    return this.#memo.get('tree', [selection, inverted], () =>
      new Tree(selection, inverted, comparison ? [comparison.before, comparison.after] : [selection]));
  }

  /** The node that fills the flame graph. */
  get zoomed() {
    const { tree, state: { zoom } } = this;
    return zoom ? this.#memo.get('zoomed', [tree, zoom], () => tree.nodeWithId(zoom)) : tree.root;
  }

  /** Each item that has samples, with its place from the largest total down. */
  get ranks() {
    const { weight } = this.selection.byItem.total;
    return this.#memo.get('ranks', [weight], () => new Map([...weight.keys()]
      .filter((item) => weight[item]).sort((a, b) => weight[b] - weight[a]).map((item, rank) => [item, rank])));
  }

  get lanes() {
    const { stacks, state } = this;
    return this.#memo.get('lanes', [stacks, state.thread, state.idle, JSON.stringify(state.labels)], () =>
      makeLanes(stacks, { ...state, range: null }));
  }

  /** @param {number} fn */
  isOnlyInEarlierRun(fn) {
    return this.profile.isComparison && !this.#select('function', 1).byItem.total.ticks[fn];
  }

  /** The samples that count, with no grouping. In a comparison, those of the last run to have `fn`. @param {number} fn */
  samplesOf(fn) {
    return this.#select('function', this.comparison ? Number(!this.isOnlyInEarlierRun(fn)) : this.#thread);
  }

  /** The selected function, or the heaviest of the selected group; -1 for none. */
  get selectedFunction() {
    const { items, selected } = this;
    if (!items.groups || selected < 0) return selected;
    const { weight } = this.#select('function', this.#thread).byItem.self;
    return items.groups.ofFunction.reduce((best, group, fn) =>
      (group === selected && (best < 0 || weight[fn] > weight[best]) ? fn : best), -1);
  }

  get #thread() {
    if (!this.profile.isComparison) return this.state.thread;
    return this.state.run === 'before' ? 0 : 1;
  }

  /** @param {Grouping} grouping */
  #stacksBy(grouping) {
    return this.#memo.get(`stacks by ${grouping}`, [], () => new Stacks(new Items(this.profile, grouping)));
  }

  /** @param {Grouping} grouping @param {number} thread */
  #select(grouping, thread) {
    const { range, idle, labels } = this.state;
    const filter = { thread, range, idle, labels };
    return this.#memo.get(`selection by ${grouping} ${this.profile.isComparison && thread}`,
      [this.measure, JSON.stringify(filter)], () => new Selection(this.#stacksBy(grouping), filter, this.measure.weights));
  }

  /** The item that changed most, or else the heaviest, with a preference for one that has source. */
  #firstToLookAt() {
    const { items, profile, comparison, selection: { byItem } } = this;
    let first = -1, best = [0, 0, 0];
    for (let item = 0; item < items.count; item++) {
      const weight = byItem.self.weight[item];
      const hasSource = weight > 0 && !items.groups && profile.scriptOf(item).source !== undefined;
      const rank = [Math.abs(comparison?.impactOf(item) ?? 0), Number(hasSource), weight];
      if ((rank[0] - best[0] || rank[1] - best[1] || rank[2] - best[2]) > 0) [first, best] = [item, rank];
    }
    return first;
  }
}
