// The profile's tables, and sums over a chosen set of its samples.
// Stack 0 is the empty stack, a caller comes before its callees, and times are microseconds.

class Profile {
  constructor(data) {
    Object.assign(this, data);
    this.isComparison = 'noise' in data;
    const { frames, functions, samples, stacks } = data;

    const frameCategory = frames.tier.map((tier, frame) =>
      CATEGORIES.indexOf(tier ? data.tiers[tier] : this.kindOf(frames.function[frame])));
    const count = stacks.frame.length;
    this.caller = new Int32Array(count);
    this.firstCallee = new Int32Array(count);
    this.nextSibling = new Int32Array(count);
    this.functionOf = new Int32Array(count).fill(-1);
    this.categoryOf = new Uint8Array(count).fill(CATEGORIES.indexOf('other'));
    for (let stack = 1; stack < count; stack++) {
      const caller = (this.caller[stack] = stack - stacks.callerDistance[stack]);
      this.nextSibling[stack] = this.firstCallee[caller];
      this.firstCallee[caller] = stack;
      this.functionOf[stack] = frames.function[stacks.frame[stack]];
      this.categoryOf[stack] = frameCategory[stacks.frame[stack]];
    }
    this.categories = CATEGORIES.filter((_, category) => frameCategory.includes(category));
    this.functionCount = functions.name.length;

    this.times = new Float64Array(samples.stack.length);
    for (let i = 0, time = 0; i < this.times.length; i++) this.times[i] = time += samples.timeDelta[i];
    this.isIdle = data.states.map((state) => state.startsWith('idle'));
  }

  nameOf(fn) { return fn < 0 ? '(all)' : this.functions.name[fn]; }
  kindOf(fn) { return this.kinds[this.functions.kind[fn]]; }
  scriptOf(fn) { return this.scripts[this.functions.script[fn]]; }

  placeOf(fn, { short = false } = {}) {
    if (fn < 0) return '';
    const { url } = this.scriptOf(fn);
    const line = this.functions.line[fn];
    return (short ? fileNameOf(url) : url) + (url && line ? `:${line}` : '');
  }

  // Whether two sums differ by more than sampling explains. comparison.cc has the reasoning.
  differs(before, after) {
    const { z, weightRatio } = this.noise;
    const variance = Math.max(before.squares + after.squares, before.squares * weightRatio + after.squares / weightRatio);
    return Math.abs(after.time - before.time) > z * Math.sqrt(variance);
  }
}

// Ticks, their time, and the sum of their squared weights, which is the variance of that time.
class Costs {
  constructor(size) {
    this.ticks = new Float64Array(size);
    this.time = new Float64Array(size);
    this.squares = new Float64Array(size);
  }

  add(index, costs, from) {
    this.ticks[index] += costs.ticks[from];
    this.time[index] += costs.time[from];
    this.squares[index] += costs.squares[from];
  }

  sum(indexes) {
    const sum = { ticks: 0, time: 0, squares: 0 };
    for (const index of indexes) {
      sum.ticks += this.ticks[index];
      sum.time += this.time[index];
      sum.squares += this.squares[index];
    }
    return sum;
  }
}

// The self and total cost of each stack, over one thread (or all, as -1) and a range of time.
class SampleSelection {
  constructor(profile, { thread, range, idle }) {
    const { caller, samples, times, isIdle } = profile;
    const [from, to] = range ?? [0, Infinity];
    this.profile = profile;
    const self = (this.self = new Costs(caller.length));
    for (let i = 0; i < times.length && times[i] <= to; i++) {
      if (times[i] < from || (thread >= 0 && samples.thread[i] !== thread)) continue;
      if (!idle && isIdle[samples.state[i]]) continue;
      const stack = samples.stack[i], weight = samples.weight[i];
      self.ticks[stack]++;
      self.time[stack] += weight;
      self.squares[stack] += weight * weight;
    }
    const total = (this.total = new Costs(caller.length));
    for (let stack = caller.length - 1; stack > 0; stack--) {
      total.add(stack, self, stack);
      total.add(caller[stack], total, stack);
    }
    this.all = total.sum([0]);
    this.byFunction = this.groupBy(profile.functionCount, (stack) => profile.functionOf[stack]);
  }

  // Sums the stacks by a key below `size`; -1 is no key. Recursion counts once towards a total.
  groupBy(size, keyOf) {
    const { caller, firstCallee, nextSibling } = this.profile;
    const self = new Costs(size), total = new Costs(size);
    const open = new Int32Array(size);
    let stack = firstCallee[0];
    while (stack) {
      const key = keyOf(stack);
      if (key >= 0) {
        self.add(key, this.self, stack);
        if (open[key]++ === 0) total.add(key, this.total, stack);
      }
      let next = this.total.ticks[stack] ? firstCallee[stack] : 0;
      for (; !next && stack; stack = caller[stack]) {
        const left = keyOf(stack);
        if (left >= 0) open[left]--;
        next = nextSibling[stack];
      }
      stack = next;
    }
    return { self, total };
  }
}

