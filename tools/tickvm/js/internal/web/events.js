// Event and EventTarget. There is no tree, so an event reaches only its target.
"use strict";

const { defineWebInterface, inspectAs } = require("internal/define");
const errors = () => require("internal/errors");

let stateOf;
let entriesOf;

class Event {
  #state;

  static {
    stateOf = (event) => event.#state;
  }

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors().missingArguments("type");
    this.#state = {
      type: `${type}`, bubbles: Boolean(options?.bubbles), cancelable: Boolean(options?.cancelable), composed: Boolean(options?.composed),
      defaultPrevented: false, isTrusted: false, cancelBubble: false, target: null, currentTarget: null, eventPhase: 0,
      timeStamp: binding("loop").now(), isStopped: false,
    };
  }

  preventDefault() {
    this.#state.defaultPrevented = this.#state.cancelable;
  }

  stopPropagation() {
    this.#state.cancelBubble = true;
  }

  stopImmediatePropagation() {
    this.#state.cancelBubble = this.#state.isStopped = true;
  }

  composedPath() {
    return this.#state.currentTarget ? [this.#state.currentTarget] : [];
  }
}

for (const key of "type bubbles cancelable composed defaultPrevented isTrusted cancelBubble target currentTarget eventPhase timeStamp".split(" ")) {
  Object.defineProperty(Event.prototype, key, { configurable: true, get() { return stateOf(this)[key]; } });
}
Object.assign(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

const captures = (options) => Boolean(typeof options === "object" ? options?.capture : options);
const throwLater = (error) => require("internal/loop").nextTick(() => {
  throw error;
});

class EventTarget {
  #entries = new Map();

  static {
    entriesOf = (target, type) => target.#entries.get(`${type}`) ?? [];
  }

  addEventListener(type, listener, options = undefined) {
    const capture = captures(options);
    const entries = entriesOf(this, type);
    if (!listener || options?.signal?.aborted || entries.some((entry) => entry.listener === listener && entry.capture === capture)) return;
    if (Object(listener) !== listener) throw errors().invalidType("listener", "an instance of EventListener", listener);
    entries.push({ listener, capture, once: options?.once, isRemoved: false });
    this.#entries.set(`${type}`, entries);
    options?.signal?.addEventListener("abort", () => this.removeEventListener(type, listener, capture));
  }

  removeEventListener(type, listener, options = undefined) {
    const entries = entriesOf(this, type);
    const index = entries.findIndex((entry) => entry.listener === listener && entry.capture === captures(options));
    if (index >= 0) entries.splice(index, 1)[0].isRemoved = true;
  }

  dispatchEvent(event) {
    if (!(event instanceof Event)) throw errors().invalidType("event", "an instance of Event", event);
    const state = Object.assign(stateOf(event), { target: this, currentTarget: this, eventPhase: 2 });
    for (const { listener, capture, once, isRemoved } of [...entriesOf(this, state.type)]) {
      if (isRemoved || state.isStopped) continue;
      if (once) this.removeEventListener(state.type, listener, capture);
      try {
        const result = typeof listener === "function" ? listener.call(this, event) : listener.handleEvent(event);
        result?.then?.(undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    Object.assign(state, { currentTarget: null, eventPhase: 0 });
    return !state.defaultPrevented;
  }
}

// Adds a property such as `onabort`, which holds one listener.
function defineHandler(type, name) {
  const handlers = new WeakMap();
  Object.defineProperty(type.prototype, "on" + name, {
    configurable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      this.removeEventListener(name, handlers.get(this));
      handlers.set(this, handler);
      if (typeof handler === "function") this.addEventListener(name, handler);
    },
  });
}

[Event, CustomEvent, EventTarget].forEach(defineWebInterface);
inspectAs(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);

module.exports = {
  CustomEvent, Event, EventTarget, defineHandler,
  listenersOf: (target, type) => entriesOf(target, type).map((entry) => entry.listener),
};
