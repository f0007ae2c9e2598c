// The flame graph's two trees. A node is a function on one path, and stands for a list of stacks.
// Children are made when first drawn, so the cost follows what is on screen, not the profile.

class TreeNode {
  // `stacks` have this node's function on top. `sources[i]` is the stack whose cost `stacks[i]` carries.
  constructor(tree, parent, fn, stacks, sources) {
    Object.assign(this, { tree, parent, fn, stacks, sources });
    this.depth = parent ? parent.depth + 1 : 0;
    this.cost = tree.costsOf(tree.selection).sum(sources);
  }

  get children() {
    return (this.madeChildren ??= this.tree.makeChildren(this));
  }

  // The cost in the profile that this one is compared with.
  get baseCost() {
    return (this.madeBaseCost ??= this.tree.costsOf(this.tree.base).sum(this.sources));
  }

  // Pairs of category and time, heaviest first.
  get categories() {
    if (this.madeCategories) return this.madeCategories;
    const { time } = this.tree.costsOf(this.tree.selection);
    const sums = CATEGORIES.map((category) => [category, 0]);
    this.stacks.forEach((stack, i) => { sums[this.tree.profile.categoryOf[stack]][1] += time[this.sources[i]]; });
    return (this.madeCategories = sums.filter((sum) => sum[1]).sort((a, b) => b[1] - a[1]));
  }

  // The node of another tree that is furthest along this node's path.
  counterpartIn(tree) {
    const path = [];
    for (let node = this; node.parent; node = node.parent) path.push(node.fn);
    let node = tree.root;
    for (const fn of path.reverse()) {
      const child = node.children.find((candidate) => candidate.fn === fn);
      if (!child) break;
      node = child;
    }
    return node;
  }
}

class Tree {
  constructor(selection, base, inverted) {
    Object.assign(this, { selection, base, inverted, profile: selection.profile });
    const sources = [];
    if (inverted) {
      for (let stack = 1; stack < this.profile.caller.length; stack++) {
        if (selection.self.ticks[stack] || base?.self.ticks[stack]) sources.push(stack);
      }
    } else {
      sources.push(0);
    }
    this.root = new TreeNode(this, null, -1, sources.map(() => 0), sources);
  }

  costsOf(selection) { return this.inverted ? selection.self : selection.total; }

  makeChildren(parent) {
    const { caller, firstCallee, nextSibling, functionOf } = this.profile;
    const groups = new Map();
    const add = (stack, source) => {
      let group = groups.get(functionOf[stack]);
      if (!group) groups.set(functionOf[stack], (group = { stacks: [], sources: [] }));
      group.stacks.push(stack);
      group.sources.push(source);
    };
    parent.stacks.forEach((stack, i) => {
      if (this.inverted) {
        const next = stack ? caller[stack] : parent.sources[i];
        if (next) add(next, parent.sources[i]);
      } else {
        for (let callee = firstCallee[stack]; callee; callee = nextSibling[callee]) add(callee, callee);
      }
    });
    return Array.from(groups, ([fn, group]) => new TreeNode(this, parent, fn, group.stacks, group.sources))
      .filter((node) => node.cost.ticks)
      .sort((a, b) => b.cost.time - a.cost.time);
  }
}

