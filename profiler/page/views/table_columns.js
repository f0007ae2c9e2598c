// The numeric columns of the table of functions.
import { formatShare } from '../model/format.js';

/**
 * @typedef {object} TableColumn
 * @property {string} id Names it in the address.
 * @property {string} title
 * @property {(item: number) => number} valueOf What it sorts by.
 * @property {(item: number) => string} textOf
 * @property {(item: number) => string} [classOf]
 * @property {(item: number) => number} [fillOf] The share of the cell to shade.
 */

/** @type {['self' | 'total', string][]} */
const COST_PARTS = [['self', 'Self'], ['total', 'Total']];

/** @param {import('../model/scene.js').Scene} scene @returns {TableColumn[]} */
export function columnsOf({ selection, comparison, measure }) {
  /** @param {string} id @param {string} title @param {Float64Array} weights @returns {TableColumn} */
  const weightColumn = (id, title, weights) =>
    ({ id, title, valueOf: (item) => weights[item], textOf: (item) => measure.format(weights[item]) });

  if (!comparison) {
    return COST_PARTS.flatMap(([part, title]) => {
      const { weight } = selection.byItem[part];
      return [weightColumn(part, title, weight), {
        ...weightColumn(`${part}-share`, `${title} %`, weight),
        textOf: (item) => formatShare(weight[item], selection.all.weight),
        fillOf: (item) => weight[item] / selection.all.weight,
      }];
    });
  }
  return COST_PARTS.flatMap(([part, title]) => {
    /** @param {number} item */
    const change = (item) => comparison.changeOf(item, part);
    return [
      weightColumn(`${part}-before`, `${title} before`, comparison.before.byItem[part].weight),
      weightColumn(`${part}-after`, `${title} after`, comparison.after.byItem[part].weight),
      {
        id: `${part}-change`,
        title: `${title} change`,
        // Sorting by size keeps what shrank above the many rows of noise.
        valueOf: (item) => Math.abs(change(item)),
        textOf: (item) => (change(item) ? measure.formatChange(change(item)) : 'noise'),
        classOf: (item) => (change(item) > 0 ? 'more' : change(item) < 0 ? 'less' : 'faint'),
      },
    ];
  });
}
