// The flame graph's tree, top-down or inverted. A node is an item on one path, and stands for a
// list of stacks. Children are made when first asked for, so the cost follows what is on screen.
import { ROOT_ITEM } from './items.js';

/** @import { Selection } from './selection.js' */

export class TreeNode {
  /** @type {TreeNode[] | undefined} */
  #children;
  depth = 0;

  /**
   * @param {Tree} tree @param {TreeNode | null} parent @param {number} item
   * @param {number[]} stacks Those that end in this node's item.
   * @param {number[]} sources For each of `stacks`, the stack whose cost it carries.
   */
  constructor(tree, parent, item, stacks, sources) {
    this.tree = tree;
    this.parent = parent;
    this.item = item;
    this.stacks = stacks;
    this.sources = sources;
    if (parent) this.depth = parent.depth + 1;
    this.cost = this.costIn(tree.selection);
  }

  /** Heaviest first. */
  get children() {
    return (this.#children ??= this.tree.childrenOf(this));
  }

  /** A name for the node that fits in an address, however deep it is. @returns {[number, number]} */
  get id() {
    return [this.sources[0], this.depth];
  }

  /** @param {Selection} selection */
  costIn(selection) {
    return this.tree.costsIn(selection).sum(this.sources);
  }

  /** Pairs of category and weight, heaviest first. @param {boolean} byTier */
  categories(byTier) {
    const { selection } = this.tree;
    const { profile } = selection.stacks;
    const { weight } = this.tree.costsIn(selection);
    /** @type {Map<string, number>} */
    const sums = new Map();
    this.stacks.forEach((stack, i) => {
      if (!stack || !weight[this.sources[i]]) return;
      const category = profile.categoryOf(profile.data.stacks.frame[stack], byTier);
      sums.set(category, (sums.get(category) ?? 0) + weight[this.sources[i]]);
    });
    return [...sums].sort((a, b) => b[1] - a[1]);
  }
}

export class Tree {
  /**
   * @param {Selection} selection Gives the tree its shape. @param {boolean} inverted
   * @param {Selection[]} runs All in which its nodes' costs will be asked for.
   */
  constructor(selection, inverted, runs) {
    this.selection = selection;
    this.inverted = inverted;
    const sources = inverted ? [] : [0];
    for (let stack = 0; inverted && stack < selection.stacks.count; stack++) {
      if (runs.some((run) => run.self.ticks[stack])) sources.push(stack);
    }
    this.root = new TreeNode(this, null, ROOT_ITEM, sources.map(() => 0), sources);
  }

  /** @param {Selection} selection */
  costsIn(selection) {
    return this.inverted ? selection.self : selection.total;
  }

  /** @param {TreeNode} parent @returns {TreeNode[]} */
  childrenOf(parent) {
    const { caller, firstCallee, nextSibling, item } = this.selection.stacks;
    /** @type {Map<number, {stacks: number[], sources: number[]}>} */
    const children = new Map();
    /** @param {number} stack @param {number} source */
    const add = (stack, source) => {
      let child = children.get(item[stack]);
      if (!child) children.set(item[stack], (child = { stacks: [], sources: [] }));
      child.stacks.push(stack);
      child.sources.push(source);
    };
    parent.stacks.forEach((stack, i) => {
      if (this.inverted) {
        const next = stack ? caller[stack] : parent.sources[i];
        if (next) add(next, parent.sources[i]);
      } else {
        for (let callee = firstCallee[stack]; callee; callee = nextSibling[callee]) add(callee, callee);
      }
    });
    return Array.from(children, ([item, { stacks, sources }]) => new TreeNode(this, parent, item, stacks, sources))
      .filter((node) => node.cost.ticks)
      .sort((a, b) => b.cost.weight - a.cost.weight || a.item - b.item);
  }

  /** The node with this id or, if it has no samples here, the nearest above it. @param {[number, number]} id */
  nodeWithId([source, depth]) {
    const { caller, item, folded } = this.selection.stacks;
    const path = [];
    for (let stack = folded[source]; stack; stack = caller[stack]) path.push(item[stack]);
    if (!this.inverted) path.reverse();
    let node = this.root;
    for (const step of path.slice(0, depth)) {
      const child = node.children.find((candidate) => candidate.item === step);
      if (!child) break;
      node = child;
    }
    return node;
  }

  /** The nodes of wanted items, heaviest first. @param {Uint8Array} wanted */
  *nodesOf(wanted) {
    const { stacks } = this.selection;
    const isOnTheWay = this.inverted ? stacks.holding(wanted) : stacks.leadingTo(wanted);
    // Lightest first. No child outweighs its parent, so the last is the heaviest of all that remain.
    const pending = [this.root];
    for (let node; (node = pending.pop());) {
      if (wanted[node.item]) yield node;
      for (const child of node.children) {
        if (!child.stacks.some((stack) => isOnTheWay[stack])) continue;
        pending.splice(pending.findLastIndex(({ cost }) => cost.weight < child.cost.weight) + 1, 0, child);
      }
    }
  }
}
