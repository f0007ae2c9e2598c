// node:perf_hooks. Each mark and measure is also a marker in every running profile.
"use strict";

const { addMarker, now, timeOrigin } = binding("loop");
const { defineAbsent } = require("internal/define");

class PerformanceEntry {
  constructor(name, entryType, startTime, duration, detail) {
    this.name = `${name}`;
    this.entryType = entryType;
    this.startTime = startTime;
    this.duration = duration;
    this.detail = detail === undefined ? null : require("internal/web/clone").structuredClone(detail);
  }

  toJSON() {
    return { ...this };
  }
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options) {
    super(name, "mark", options?.startTime ?? now(), 0, options?.detail);
  }
}

class PerformanceMeasure extends PerformanceEntry {}

const queriesOf = (entries) => {
  const select = (test) => entries().filter(test).sort((a, b) => a.startTime - b.startTime);
  return {
    getEntries: () => select(() => true),
    getEntriesByType: (type) => select((entry) => entry.entryType === type),
    getEntriesByName: (name, type) => select((entry) => entry.name === name && (type === undefined || entry.entryType === type)),
  };
};

let timeline = [];
const markTimes = new Map();
// From an observer to the function that offers it an entry.
const observers = new Map();

class PerformanceObserver {
  static supportedEntryTypes = ["mark", "measure"];
  #callback;
  #types = [];
  #pending = [];

  constructor(callback) {
    this.#callback = callback;
  }

  #offer(entry) {
    if (!this.#types.includes(entry.entryType) || this.#pending.push(entry) > 1) return;
    require("timers").setImmediate(() => {
      const entries = this.takeRecords();
      if (entries.length > 0) this.#callback(queriesOf(() => entries), this);
    });
  }

  observe({ entryTypes, type, buffered }) {
    this.#types = entryTypes ?? [...this.#types, type];
    observers.set(this, (entry) => this.#offer(entry));
    if (buffered) for (const entry of timeline) this.#offer(entry);
  }

  disconnect() {
    observers.delete(this);
    this.#pending = [];
  }

  takeRecords() {
    return this.#pending.splice(0);
  }
}

function record(entry) {
  addMarker(entry.name, entry.startTime, entry.startTime + entry.duration);
  timeline.push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
}

function timeOf(mark) {
  if (mark === undefined || typeof mark === "number") return mark;
  if (markTimes.has(mark)) return markTimes.get(mark);
  throw new (require("internal/web/dom_exception").DOMException)(`The "${mark}" performance mark has not been set`, "SyntaxError");
}

function clear(type, name) {
  timeline = timeline.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

const performance = {
  now,
  timeOrigin: timeOrigin(),
  ...queriesOf(() => timeline),
  mark(name, options) {
    const mark = record(new PerformanceMark(name, options));
    markTimes.set(mark.name, mark.startTime);
    return mark;
  },
  measure(name, startOrOptions, endMark) {
    const options = typeof startOrOptions === "object" ? { end: endMark, ...startOrOptions } : { start: startOrOptions, end: endMark };
    const given = timeOf(options.start);
    const end = timeOf(options.end) ?? (given !== undefined && options.duration !== undefined ? given + options.duration : now());
    const start = given ?? (options.duration === undefined ? 0 : end - options.duration);
    return record(new PerformanceMeasure(name, "measure", start, end - start, options.detail));
  },
  clearMarks(name) {
    clear("mark", name);
    if (name === undefined) markTimes.clear();
    markTimes.delete(name);
  },
  clearMeasures: (name) => clear("measure", name),
  toJSON: () => ({ timeOrigin: performance.timeOrigin }),
};
defineAbsent(performance, "performance", "eventLoopUtilization timerify");

module.exports = defineAbsent({ PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceObserver, performance },
  "perf_hooks", "constants createHistogram eventLoopUtilization monitorEventLoopDelay timerify");
