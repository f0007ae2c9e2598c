// The profile's stacks as a tree of items. Stack 0 is the empty one, and a caller comes before
// its callees. Stacks can be 100,000 deep, so nothing here recurses.
//
// When items are groups, calls within a group are folded: in app > lib.f > lib.g, the stack that
// ends in lib.g leaves the tree, and the one that ends in lib.f takes its samples and callees.
import { ROOT_ITEM } from './items.js';

export class Stacks {
  /** @param {import('./items.js').Items} items */
  constructor(items) {
    const { profile } = items;
    const { callerDistance } = profile.data.stacks;
    const count = callerDistance.length;
    this.profile = profile;
    this.items = items;
    this.count = count;
    const item = (this.item = new Int32Array(count));
    const caller = (this.caller = new Int32Array(count));
    const firstCallee = (this.firstCallee = new Int32Array(count));
    const nextSibling = (this.nextSibling = new Int32Array(count));
    /** The stack of this tree that stands for each of the profile's. */
    const folded = (this.folded = new Int32Array(count));
    item[0] = ROOT_ITEM;
    for (let stack = 1; stack < count; stack++) {
      const above = (caller[stack] = folded[stack - callerDistance[stack]]);
      item[stack] = items.ofFunction(profile.functionOnTop(stack));
      if (items.groups && item[stack] === item[above]) {
        folded[stack] = above;
      } else {
        folded[stack] = stack;
        nextSibling[stack] = firstCallee[above];
        firstCallee[above] = stack;
      }
    }
  }

  /** Marks the stacks that hold a wanted item, at any depth. @param {Uint8Array} wanted */
  holding(wanted) {
    const marks = new Uint8Array(this.count);
    for (let stack = 1; stack < this.count; stack++) marks[stack] = wanted[this.item[stack]] | marks[this.caller[stack]];
    return marks;
  }

  /** Marks the stacks that end in a wanted item or go on to call one. @param {Uint8Array} wanted */
  leadingTo(wanted) {
    const marks = new Uint8Array(this.count);
    for (let stack = this.count - 1; stack > 0; stack--) {
      marks[stack] |= wanted[this.item[stack]];
      marks[this.caller[stack]] |= marks[stack];
    }
    return marks;
  }
}
