// node:timers
"use strict";

const { now } = binding("loop");
const { Queue, setTimerPhases, withContext } = require("internal/loop");
const { PROMISIFY, defineDisposal, defineLazily } = require("internal/define");
const { checkFunction } = require("internal/validate");

const MAX_DELAY = 2 ** 31 - 1;

// The pending timeouts, in a binary heap with the earliest first.
const heap = [];
const isEarlier = (a, b) => (a.due - b.due || a.order - b.order) < 0;

function place(entry, index) {
  heap[index] = entry;
  entry.index = index;
}

function settle(entry, index) {
  for (let parent; index > 0 && isEarlier(entry, heap[(parent = (index - 1) >> 1)]); index = parent) place(heap[parent], index);
  for (let child; (child = 2 * index + 1) < heap.length; index = child) {
    if (child + 1 < heap.length && isEarlier(heap[child + 1], heap[child])) child++;
    if (!isEarlier(heap[child], entry)) break;
    place(heap[child], index);
  }
  place(entry, index);
}

let scheduledCount = 0;
let referencedTimeouts = 0;
// Timeouts that were turned into numbers.
const byId = new Map();
// Each callback's timeouts count from one moment, so that of two the shorter always comes first.
let startOfTask;

function schedule(entry, delay) {
  unschedule(entry);
  const time = now();
  // Work that took long must not make a timeout fire early.
  if (startOfTask === undefined || time - startOfTask >= 1) startOfTask = time;
  entry.due = startOfTask + delay;
  entry.earliest = time + delay;
  entry.order = ++scheduledCount;
  if (entry.isReferenced) referencedTimeouts++;
  settle(entry, heap.push(entry) - 1);
}

function unschedule(entry) {
  if (entry.index < 0) return;
  if (entry.isReferenced) referencedTimeouts--;
  const last = heap.pop();
  if (last !== entry) settle(last, entry.index);
  entry.index = -1;
}

function toDelay(given) {
  const delay = (given ?? 1) * 1;
  if (delay > MAX_DELAY) {
    const message = `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
    require("process").emitWarning(message, "TimeoutOverflowWarning");
  }
  return delay >= 1 && delay <= MAX_DELAY ? Math.trunc(delay) : 1;
}

class Timeout {
  #entry = { timer: this, due: 0, earliest: 0, order: 0, index: -1, id: 0, isReferenced: true };

  constructor(callback, delay, args, repeats) {
    this._idleTimeout = toDelay(delay);
    this._onTimeout = withContext(checkFunction(callback, "callback"));
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    schedule(this.#entry, this._idleTimeout);
  }

  #setReferenced(isReferenced) {
    const entry = this.#entry;
    if (entry.index >= 0) referencedTimeouts += Number(isReferenced) - Number(entry.isReferenced);
    entry.isReferenced = isReferenced;
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  hasRef() {
    return this.#entry.isReferenced;
  }

  refresh() {
    if (this._onTimeout === null) return this;
    this._destroyed = false;
    schedule(this.#entry, this._idleTimeout);
    return this;
  }

  close() {
    unschedule(this.#entry);
    byId.delete(this.#entry.id);
    this._onTimeout = null;
    this._destroyed = true;
    return this;
  }

  [Symbol.toPrimitive]() {
    this.#entry.id ||= ++scheduledCount;
    if (!this._destroyed) byId.set(this.#entry.id, this);
    return this.#entry.id;
  }
}

let startOfTurn = 0;
const timeouts = {
  begin() {
    startOfTurn = now();
  },
  runNext() {
    const entry = heap[0];
    if (entry === undefined || entry.earliest > startOfTurn) return false;
    const { timer } = entry;
    const started = now();
    unschedule(entry);
    try {
      timer._onTimeout(...timer._timerArgs);
    } finally {
      if (entry.index < 0 && timer._repeat !== null && !timer._destroyed) {
        schedule(entry, Math.max(timer._idleTimeout - (now() - started), 0));
      } else if (entry.index < 0) {
        timer._destroyed = true;
        byId.delete(entry.id);
      }
    }
    return true;
  },
  isAlive: () => referencedTimeouts > 0,
  delay: () => (heap.length > 0 ? Math.max(heap[0].earliest - now(), 0) : Infinity),
};

const waiting = new Queue();
let referencedImmediates = 0;
let dueImmediates = 0;

class Immediate {
  #isReferenced = false;

  constructor(callback, args) {
    this._onImmediate = withContext(checkFunction(callback, "callback"));
    this._argv = args;
    this._destroyed = false;
    waiting.push(this.ref());
  }

  ref() {
    if (!this.#isReferenced && !this._destroyed) referencedImmediates++;
    this.#isReferenced = !this._destroyed;
    return this;
  }

  unref() {
    if (this.#isReferenced) referencedImmediates--;
    this.#isReferenced = false;
    return this;
  }

  hasRef() {
    return this.#isReferenced;
  }
}

function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate.unref()._destroyed = true;
}

const immediates = {
  begin() {
    dueImmediates = waiting.length;
  },
  runNext() {
    while (dueImmediates > 0) {
      dueImmediates--;
      const immediate = waiting.shift();
      if (immediate._destroyed) continue;
      clearImmediate(immediate);
      immediate._onImmediate(...immediate._argv);
      return true;
    }
    return false;
  },
  isAlive: () => referencedImmediates > 0,
  delay: () => (referencedImmediates > 0 ? 0 : Infinity),
};

setTimerPhases(timeouts, immediates);

function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") byId.get(Number(timer))?.close();
}

function clearInterval(timer) {
  clearTimeout(timer);
}

defineDisposal(Timeout.prototype, "dispose", Timeout.prototype.close);
defineDisposal(Immediate.prototype, "dispose", function () {
  clearImmediate(this);
});
defineLazily(setTimeout, { [PROMISIFY]: () => require("timers/promises").setTimeout });
defineLazily(setImmediate, { [PROMISIFY]: () => require("timers/promises").setImmediate });

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazily(module.exports, { promises: () => require("timers/promises") });
