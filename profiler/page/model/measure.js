// What a sample weighs, and in which unit. No other module knows that a weight is a time: they
// sum `weights` and print the sums with `format`.
import { formatTime } from './format.js';

export class Measure {
  /** @param {import('./data.js').PageData} data @param {Float64Array} durations Of the samples. */
  constructor(data, durations) {
    this.name = `${data.clock} time`;
    /** One for each sample. */
    this.weights = durations;
    this.format = formatTime;
    /** What to call a function whose weight grew, and one whose weight shrank. */
    this.words = { more: 'slower', less: 'faster' };
  }

  /** @param {number} change */
  formatChange(change) {
    return (change < 0 ? '−' : '+') + this.format(Math.abs(change));
  }
}
