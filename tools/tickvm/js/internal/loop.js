// What the command does after the main script: Node's event loop, one callback at a time. The
// command runs the ticks and the promise jobs between any two callbacks.
"use strict";

const native = binding("loop");

// A first-in, first-out queue that takes constant time for each item.
class Queue {
  #items = [];
  #next = 0;

  get length() {
    return this.#items.length - this.#next;
  }

  push(item) {
    this.#items.push(item);
  }

  peek() {
    return this.#items[this.#next];
  }

  shift() {
    if (this.length === 0) return undefined;
    const item = this.#items[this.#next];
    this.#items[this.#next++] = undefined;
    if (this.#next >= 1024 && this.#next * 2 >= this.#items.length) {
      this.#items = this.#items.slice(this.#next);
      this.#next = 0;
    }
    return item;
  }

  *[Symbol.iterator]() {
    for (let i = this.#next; i < this.#items.length; i++) yield this.#items[i];
  }
}

// The values of every AsyncLocalStorage follow each callback. This stays null until one is made.
let contexts = null;
const trackContexts = (accessors) => void (contexts = accessors);

function withContext(callback) {
  if (contexts === null) return callback;
  const context = contexts.get();
  return function (...args) {
    contexts.set(context);
    try {
      return callback.apply(this, args);
    } finally {
      contexts.set(undefined);
    }
  };
}

const ticks = new Queue();

function nextTick(callback, ...args) {
  if (typeof callback !== "function") require("internal/validate").checkFunction(callback, "callback");
  if (ticks.length === 0) native.requestTicks();
  ticks.push({ callback: withContext(callback), args });
}

function runTicks() {
  while (ticks.length > 0) {
    const { callback, args } = ticks.shift();
    callback(...args);
  }
}

// A phase has four methods. `begin()` fixes which of its callbacks belong to this turn of the loop,
// `runNext()` runs one of those and says whether there was one, `isAlive()` says whether the
// process must go on for its sake, and `delay()` is how many milliseconds it can wait.
const IDLE = { begin() {}, runNext: () => false, isAlive: () => false, delay: () => Infinity };

// The ends of file operations, messages, input and signals.
const events = {
  queue: new Queue(),
  due: 0,
  // From a descriptor to what waits until it can be read.
  readers: new Map(),
  onSignal: null,

  begin() {
    const delay = isAlive() ? Math.min(phases[0].delay(), this.delay(), phases[2].delay()) : 0;
    if (delay > 0 || this.readers.size > 0) {
      for (const descriptor of native.wait(delay, [...this.readers.keys()])) {
        this.queue.push(this.readers.get(descriptor));
        this.readers.delete(descriptor);
      }
    }
    for (let signal; this.onSignal && (signal = native.takeSignal()); ) this.queue.push(this.onSignal.bind(null, signal));
    this.due = this.queue.length;
  },
  runNext() {
    if (this.due === 0) return false;
    this.due--;
    this.queue.shift()();
    return true;
  },
  isAlive() {
    return this.queue.length > 0 || this.readers.size > 0;
  },
  delay() {
    return this.queue.length > 0 ? 0 : Infinity;
  },
};

const phases = [IDLE, events, IDLE];
let current = phases.length - 1;

const isAlive = () => phases[0].isAlive() || events.isAlive() || phases[2].isAlive();

// Runs one callback, waiting for it if need be. False once nothing keeps the process alive.
function runNextTask() {
  while (!phases[current].runNext()) {
    current = (current + 1) % phases.length;
    if (current === 0 && !isAlive()) {
      current = phases.length - 1;
      return false;
    }
    phases[current].begin();
  }
  return true;
}

native.setRunners(runTicks, runNextTask);

module.exports = {
  Queue, nextTick, trackContexts, withContext,
  post: (callback) => events.queue.push(withContext(callback)),
  whenReadable: (descriptor, callback) => void events.readers.set(descriptor, callback),
  stopWaiting: (descriptor) => void events.readers.delete(descriptor),
  setSignalHandler: (handler) => void (events.onSignal = handler),
  setTimerPhases(timeouts, immediates) {
    phases[0] = timeouts;
    phases[2] = immediates;
  },
};
