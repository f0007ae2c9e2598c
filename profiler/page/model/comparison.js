// What changed between two runs, beyond what sampling explains.

/** @import { Cost, Selection } from './selection.js' */

export class Comparison {
  /** @param {Selection} before @param {Selection} after @param {import('./data.js').ComparisonData} data */
  constructor(before, after, data) {
    this.before = before;
    this.after = after;
    this.data = data;
    const { items } = after.stacks;
    /** By item. A group is new or gone if one of its functions is, and the other run has none of them. */
    this.fates = new Map(data.fates.flatMap((fate, fn) => {
      const item = items.ofFunction(fn), other = fate === 'new' ? before : after;
      return fate && !other.byItem.total.ticks[item] ? [[item, fate]] : [];
    }));
  }

  /**
   * The change in weight, or 0 if it is within noise. comparison.cc has the reasoning.
   * @param {(run: Selection) => Cost} costIn
   */
  change(costIn) {
    const before = costIn(this.before), after = costIn(this.after);
    const { z, weightRatio } = this.data;
    const variance = Math.max(before.variance + after.variance, before.variance * weightRatio + after.variance / weightRatio);
    const change = after.weight - before.weight;
    return Math.abs(change) > z * Math.sqrt(variance) ? change : 0;
  }

  /** @param {number} item @param {'self' | 'total'} part */
  changeOf(item, part) {
    return this.change((run) => run.byItem[part].at(item));
  }

  /** "new", "gone" or nothing. @param {number} item */
  fateOf(item) {
    return this.fates.get(item);
  }

  /** The change that an item answers for: its own, and its callees' too if it came or went. @param {number} item */
  impactOf(item) {
    return this.fateOf(item) ? this.after.byItem.total.weight[item] - this.before.byItem.total.weight[item] : this.changeOf(item, 'self');
  }
}
