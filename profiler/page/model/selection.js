// Sums over the samples that pass a filter.

/**
 * @import { Profile } from './profile.js'
 * @import { Stacks } from './stacks.js'
 * @typedef {Pick<import('./state.js').State, 'thread' | 'range' | 'idle' | 'labels'>} Filter
 * @typedef {{ticks: number, weight: number, variance: number}} Cost
 */

/** A Cost for each index. */
export class Costs {
  /** @param {number} size */
  constructor(size) {
    this.ticks = new Float64Array(size);
    this.weight = new Float64Array(size);
    this.variance = new Float64Array(size);
  }

  /** @param {number} index @param {Costs} costs @param {number} from */
  add(index, costs, from) {
    this.ticks[index] += costs.ticks[from];
    this.weight[index] += costs.weight[from];
    this.variance[index] += costs.variance[from];
  }

  /** @param {number} index @returns {Cost} */
  at(index) {
    return { ticks: this.ticks[index], weight: this.weight[index], variance: this.variance[index] };
  }

  /** @param {number[]} indexes @returns {Cost} */
  sum(indexes) {
    const sum = { ticks: 0, weight: 0, variance: 0 };
    for (const index of indexes) {
      sum.ticks += this.ticks[index];
      sum.weight += this.weight[index];
      sum.variance += this.variance[index];
    }
    return sum;
  }
}

/** @param {Profile} profile @param {Filter} filter @returns {(sample: number) => boolean} */
export function sampleTest({ data, samples, isIdle }, { thread, range, idle, labels }) {
  const [from, to] = range ?? [-Infinity, Infinity];
  const hasLabels = data.labelSets.map((set) =>
    labels.every((label) => set.some(([key, value]) => `${key}=${value}` === label)));
  return (i) => samples.time[i] >= from && samples.time[i] < to && (thread < 0 || samples.thread[i] === thread) &&
    (idle || !isIdle[samples.state[i]]) && hasLabels[samples.labels[i]];
}

export class Selection {
  /** @param {Stacks} stacks @param {Filter} filter @param {Float64Array} weights By sample. */
  constructor(stacks, filter, weights) {
    const { samples } = stacks.profile;
    const passes = sampleTest(stacks.profile, filter);
    this.stacks = stacks;
    /** By stack. */
    const self = (this.self = new Costs(stacks.count));
    for (let i = 0; i < samples.count; i++) {
      if (!weights[i] || !passes(i)) continue;
      const stack = stacks.folded[samples.stack[i]];
      self.ticks[stack] += samples.ticks[i];
      self.weight[stack] += weights[i];
      self.variance[stack] += weights[i] * weights[i] / Math.max(samples.ticks[i], 1);
    }
    /** By stack. */
    const total = (this.total = new Costs(stacks.count));
    for (let stack = stacks.count - 1; stack >= 0; stack--) {
      total.add(stack, self, stack);
      if (stack) total.add(stacks.caller[stack], total, stack);
    }
    this.all = total.at(0);
    this.byItem = this.sumBy(stacks.items.count, (stack) => stacks.item[stack]);
  }

  /**
   * Sums the stacks by a key below `size`; -1 is no key. Recursion counts once towards a total.
   * @param {number} size @param {(stack: number) => number} keyOf
   */
  sumBy(size, keyOf) {
    const { caller, firstCallee, nextSibling } = this.stacks;
    const self = new Costs(size), total = new Costs(size);
    const timesOnPath = new Int32Array(size);
    let stack = firstCallee[0];
    while (stack) {
      const key = keyOf(stack);
      if (key >= 0) {
        self.add(key, this.self, stack);
        if (timesOnPath[key]++ === 0) total.add(key, this.total, stack);
      }
      // Go down if there are samples below, or else up until there is a sibling.
      let next = this.total.ticks[stack] ? firstCallee[stack] : 0;
      for (; !next && stack; stack = caller[stack]) {
        const left = keyOf(stack);
        if (left >= 0) timesOnPath[left]--;
        next = nextSibling[stack];
      }
      stack = next;
    }
    return { self, total };
  }

  /** The total of `item` under each of its callers. @param {number} item */
  callersOf(item) {
    const { items, item: itemOf, caller } = this.stacks;
    return this.sumBy(items.count, (stack) => (itemOf[stack] === item ? itemOf[caller[stack]] : -1)).total;
  }

  /** The total of each callee under `item`. @param {number} item */
  calleesOf(item) {
    const { items, item: itemOf, caller } = this.stacks;
    return this.sumBy(items.count, (stack) => (itemOf[caller[stack]] === item ? itemOf[stack] : -1)).total;
  }
}
