// The flame graph's layout: the root at the top, and each node as wide as it is heavy.
import { formatCountOf, formatShare } from '../model/format.js';
import { CATEGORY_LABELS } from '../model/profile.js';
import { READABLE_WIDTH, barColor } from './bars.js';
import { element, swatch } from './dom.js';
import { colorOf } from './paint.js';

/**
 * @import { TreeNode } from '../model/tree.js'
 * @import { Bar, Layout, Target } from './bars.js'
 */

const NARROWEST_NODE = 0.5;

/** @implements {Layout} */
export class FlameGraph {
  /** @type {{node: TreeNode, x: number, width: number}[][]} */
  #rows = [];
  #isComplete = false;

  /** @param {import('../model/scene.js').Scene} scene @param {number} width */
  constructor(scene, width) {
    this.scene = scene;
    this.width = width;
    this.zoomed = scene.zoomed;
    this.homeRow = this.zoomed.depth;
    for (let node = /** @type {TreeNode | null} */ (this.zoomed); node; node = node.parent) this.#rows.push([{ node, x: 0, width }]);
    this.#rows.reverse();
  }

  /** @param {number} lastInView */
  rowCount(lastInView) {
    // The whole depth gives a true scroll bar, but in an inverted tree each row costs a pass over its samples.
    this.#layOut(this.scene.state.inverted ? lastInView + 10 : Infinity);
    return this.#rows.length;
  }

  /** @param {number} row @returns {Bar[]} */
  barsIn(row) {
    this.#layOut(row);
    return (this.#rows[row] ?? []).map(({ node, x, width }) => ({
      row, x, width,
      item: node.item,
      label: this.scene.items.nameOf(node.item),
      isDimmed: row < this.zoomed.depth,
      note: () => this.#noteOf(node),
      color: () => this.#colorOf(node),
      describe: () => this.#describe(node),
      target: () => this.#target(node, node),
    }));
  }

  /** @param {Uint8Array} wanted */
  *find(wanted) {
    for (const node of this.scene.tree.nodesOf(wanted)) yield () => this.#target(node, this.#zoomToRead(node));
  }

  /** @param {number} lastRow */
  #layOut(lastRow) {
    const scale = this.width / this.zoomed.cost.weight;
    while (!this.#isComplete && this.#rows.length <= lastRow) {
      const row = [];
      for (const parent of this.#rows[this.#rows.length - 1]) {
        let { x } = parent;
        for (const node of parent.node.children) {
          const width = node.cost.weight * scale;
          if (width < NARROWEST_NODE) break;
          row.push({ node, x, width });
          x += width;
        }
      }
      if (row.length) this.#rows.push(row);
      else this.#isComplete = true;
    }
  }

  /** The zoom that shows most around `node` and leaves it readable; the present one, if that does. @param {TreeNode} node */
  #zoomToRead(node) {
    let zoom = node;
    while (zoom !== this.zoomed && zoom.parent && node.cost.weight / zoom.parent.cost.weight >= READABLE_WIDTH / this.width) {
      zoom = zoom.parent;
    }
    return zoom;
  }

  /** @param {TreeNode} node @param {TreeNode} zoom @returns {Target} */
  #target(node, zoom) {
    return {
      changes: { zoom: zoom.parent && zoom.id },
      item: node.item,
      barIn: (layout) => layout.barsIn(node.depth)[/** @type {FlameGraph} */ (layout).#rows[node.depth].findIndex((box) => box.node === node)],
    };
  }

  /** @param {TreeNode} node */
  #changeOf(node) {
    return this.scene.comparison?.change((run) => node.costIn(run)) ?? 0;
  }

  /** @param {TreeNode} node */
  #noteOf(node) {
    const { items, measure, comparison } = this.scene;
    const change = this.#changeOf(node);
    if (!change) return node.parent ? items.placeOf(node.item) : measure.format(node.cost.weight);
    const fate = node.parent && comparison?.fateOf(node.item);
    return `${fate ? `${fate}, ` : ''}${measure.formatChange(change)}`;
  }

  /** @param {TreeNode} node */
  #colorOf(node) {
    const { comparison, matches, showsTiers } = this.scene;
    if (!comparison || matches) return barColor(this.scene, node.item, () => node.categories(showsTiers)[0][0]);
    const change = this.#changeOf(node);
    if (!change) return colorOf('muted');
    const larger = Math.max(node.costIn(comparison.before).weight, node.costIn(comparison.after).weight);
    const strength = 35 + (65 * Math.abs(change)) / larger;
    return `color-mix(in srgb, ${colorOf(change > 0 ? 'more' : 'less')} ${strength}%, ${colorOf('muted')})`;
  }

  /** @param {TreeNode} node @returns {import('./tooltip.js').TooltipLines} */
  #describe(node) {
    const { items, measure, comparison, selection, showsTiers, state } = this.scene;
    const { weight, ticks } = node.cost;
    /** @type {import('./tooltip.js').TooltipLines} */
    const lines = [
      [items.nameOf(node.item)],
      [element('span', 'faint', items.placeOf(node.item, 'url'))],
      [`${measure.format(weight)}, ${formatShare(weight, selection.all.weight)}, ${formatCountOf(ticks, 'sample')}`],
    ];
    if (comparison) {
      const [before, after] = [comparison.before, comparison.after].map((run) => node.costIn(run).weight);
      const remark = this.#changeOf(node) ? node.parent && comparison.fateOf(node.item) : 'within noise';
      const change = `${measure.format(before)} → ${measure.format(after)}: ${measure.formatChange(after - before)}`;
      return [...lines, [remark ? `${change}, ${remark}` : change]];
    }
    if (node.parent && !state.inverted) lines.push([`Self ${measure.format(selection.self.sum(node.stacks).weight)}`]);
    for (const [category, part] of items.groups ? [] : node.categories(showsTiers)) {
      lines.push([swatch(category), `${CATEGORY_LABELS.get(category)} ${formatShare(part, weight)}`]);
    }
    return lines;
  }
}
