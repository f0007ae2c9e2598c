// What a sample weighs, and in which unit. No other module knows whether a weight is a time or a
// size: they sum `weights` and print the sums with `format`.
import { formatBytes, formatCount, formatTime } from './format.js';
import { unpackNumbers } from './samples.js';

/**
 * @typedef {object} LineUnit What the source pane shows for a line.
 * @property {string} name
 * @property {'ticks' | 'weight'} field Of a Cost.
 * @property {(amount: number) => string} format
 */

export class Measure {
  /**
   * @param {object} parts
   * @param {string} parts.id Its name in the address.
   * @param {string} parts.name
   * @param {Float64Array} parts.weights One for each sample. A sample with none does not count.
   * @param {(weight: number) => string} parts.format
   * @param {{more: string, less: string}} parts.words For a function whose weight grew, or shrank.
   * @param {LineUnit} parts.lineUnit
   */
  constructor({ id, name, weights, format, words, lineUnit }) {
    this.id = id;
    this.name = name;
    this.weights = weights;
    this.format = format;
    this.words = words;
    this.lineUnit = lineUnit;
  }

  /** @param {number} change */
  formatChange(change) {
    return (change < 0 ? '−' : '+') + this.format(Math.abs(change));
  }
}

/** The default first. @param {import('./data.js').PageData} data @param {Float64Array} durations Of the samples. */
export function measuresOf({ heap, clock }, durations) {
  if (!heap) {
    return [new Measure({
      id: '', name: `${clock} time`, weights: durations, format: formatTime, words: { more: 'slower', less: 'faster' },
      lineUnit: { name: 'samples', field: 'ticks', format: formatCount },
    })];
  }
  return heap.kinds.map((kind, index) => new Measure({
    id: index ? kind : '', name: `${kind} memory`, weights: unpackNumbers(heap[kind], durations.length), format: formatBytes,
    words: { more: 'more', less: 'less' }, lineUnit: { name: 'bytes', field: 'weight', format: formatBytes },
  }));
}
