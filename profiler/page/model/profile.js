// The profile's tables, unpacked from the page's data.
import { measuresOf } from './measure.js';
import { unpackSamples } from './samples.js';

/** A category is a tier of script code or a kind of other code. Each has a colour in page.css. */
export const CATEGORY_LABELS = new Map(Object.entries({
  interpreted: 'Interpreted', baseline: 'Baseline JIT', optimized: 'Optimized', script: 'Script',
  builtin: 'Built-in', regexp: 'RegExp', native: 'Native', gc: 'GC', compiler: 'Compiler',
  idle: 'Idle', other: 'Other',
}));

export class Profile {
  /** @param {import('./data.js').PageData} data */
  constructor(data) {
    this.data = data;
    this.facts = data.facts;
    this.samples = unpackSamples(data.samples);
    this.measures = measuresOf(data, this.samples.duration);
    this.duration = Math.max(data.duration, 1);
    this.isComparison = data.comparison !== undefined;
    this.hasTimeline = data.facts.timeline && !this.isComparison;
    this.hasLines = data.frames.line.some((line) => line > 0);
    /** By VM state. */
    this.isIdle = data.states.map((state) => state.startsWith('idle'));
    this.hasIdle = data.samples.state.some((state, i) => i % 2 === 0 && this.isIdle[state]);
  }

  /** @param {number} fn */
  kindOf(fn) {
    return this.data.kinds[this.data.functions.kind[fn]];
  }

  /** @param {number} fn */
  scriptOf(fn) {
    return this.data.scripts[this.data.functions.script[fn]];
  }

  /** @param {number} stack Not the empty one. */
  functionOnTop(stack) {
    return this.data.frames.function[this.data.stacks.frame[stack]];
  }

  /** @param {number} frame @param {boolean} byTier */
  categoryOf(frame, byTier) {
    const { frames, tiers } = this.data;
    return byTier && frames.tier[frame] ? tiers[frames.tier[frame]] : this.kindOf(frames.function[frame]);
  }

  /** Each label's key, with its values from the heaviest down. */
  labelValues() {
    const { labelSets } = this.data;
    const weights = new Float64Array(labelSets.length);
    if (labelSets.length > 1) this.samples.labels.forEach((set, i) => { weights[set] += this.measures[0].weights[i]; });
    /** @type {Map<string, Map<string, number>>} */
    const keys = new Map();
    labelSets.forEach((labels, set) => {
      for (const [key, value] of labels) {
        const values = keys.get(key) ?? new Map();
        keys.set(key, values.set(value, (values.get(value) ?? 0) + weights[set]));
      }
    });
    return Array.from(keys, ([key, values]) =>
      ({ key, values: [...values].sort((a, b) => b[1] - a[1]).map(([value]) => value) }));
  }
}
