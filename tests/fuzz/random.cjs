// A seeded source of choices, the same on every platform.
'use strict';

class Random {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  below(limit) {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  between(low, high) {
    return low + this.below(high - low + 1);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  // Runs one of `[weight, action]` pairs.
  choose(choices) {
    let ticket = this.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    return choices.find(([weight]) => (ticket -= weight) < 0)[1]();
  }

  times(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, i) => make(i));
  }
}

module.exports = { Random };
