// node:events. Packages reach into `_events`, so it has Node's layout: each type has one listener
// or an array of them.
"use strict";

const { defineAbsent, defineLazily } = require("internal/define");
const { checkFunction, checkNumber } = require("internal/validate");
const errors = () => require("internal/errors");

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const CAPTURES = Symbol("kCapture");

const EventEmitter = /** @type {any} */ (function (options) {
  EventEmitter.init.call(this, options);
});

function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  this[CAPTURES] = Boolean(options?.captureRejections || EventEmitter.captureRejections);
}

function listenersOf(emitter, type) {
  const entry = emitter._events?.[type];
  return entry === undefined ? [] : typeof entry === "function" ? [entry] : [...entry];
}

function warnOfLeak(emitter, type, count, limit) {
  const name = require("internal/util/inspect").inspect(emitter, { depth: -1 });
  const warning = new Error(`Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `${name}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`);
  require("process").emitWarning(Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count }));
}

function add(emitter, type, listener, isFirst) {
  checkFunction(listener, "listener");
  if (emitter._events === undefined) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  }
  if (emitter._events.newListener !== undefined) emitter.emit("newListener", type, listener.listener ?? listener);
  const events = emitter._events;
  if (events[type] === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof events[type] === "function") events[type] = [events[type]];
  const list = events[type];
  if (isFirst) list.unshift(listener);
  else list.push(listener);
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, type, list.length, limit);
  }
  return emitter;
}

function onlyOnce(emitter, type, listener) {
  let hasFired = false;
  const wrapper = (...args) => {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, wrapper);
    return listener.apply(emitter, args);
  };
  wrapper.listener = checkFunction(listener, "listener");
  return wrapper;
}

function captureRejection(emitter, result, type, args) {
  if (typeof result?.then !== "function") return;
  result.then(undefined, (error) => require("internal/loop").nextTick(() => {
    if (typeof emitter[captureRejectionSymbol] === "function") return emitter[captureRejectionSymbol](error, type, ...args);
    emitter[CAPTURES] = false;
    try {
      return emitter.emit("error", error);
    } finally {
      emitter[CAPTURES] = true;
    }
  }));
}

function unhandled(error) {
  if (error instanceof Error) return error;
  const message = `Unhandled error. (${require("internal/util/inspect").inspect(error)})`;
  return errors().codedError(Error, "ERR_UNHANDLED_ERROR", message, { context: error });
}

const methods = {
  setMaxListeners(limit) {
    if (!(checkNumber(limit, "setMaxListeners") >= 0)) throw errors().outOfRange("setMaxListeners", ">= 0", limit);
    this._maxListeners = limit;
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(type, ...args) {
    if (type === "error" && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    const entry = this._events?.[type];
    if (entry === undefined) {
      if (type === "error") throw unhandled(args[0]);
      return false;
    }
    if (typeof entry === "function" && !this[CAPTURES]) {
      entry.apply(this, args);
      return true;
    }
    // A copy, since a listener may add or remove others.
    const listeners = typeof entry === "function" ? [entry] : entry.slice();
    for (let i = 0; i < listeners.length; i++) {
      const result = listeners[i].apply(this, args);
      if (this[CAPTURES]) captureRejection(this, result, type, args);
    }
    return true;
  },
  addListener(type, listener) {
    return add(this, type, listener, false);
  },
  prependListener(type, listener) {
    return add(this, type, listener, true);
  },
  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },
  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },
  removeListener(type, listener) {
    checkFunction(listener, "listener");
    const events = this._events;
    const entry = events?.[type];
    if (entry === undefined) return this;
    const list = typeof entry === "function" ? [entry] : entry;
    const index = list.findLastIndex((other) => other === listener || other.listener === listener);
    if (index < 0) return this;
    list.splice(index, 1);
    if (list.length === 1) events[type] = list[0];
    if (list.length === 0) {
      delete events[type];
      this._eventsCount--;
    }
    if (events.removeListener !== undefined) this.emit("removeListener", type, listener.listener ?? listener);
    return this;
  },
  removeAllListeners(...types) {
    if (types.length === 0) {
      types = [...methods.eventNames.call(this).filter((type) => type !== "removeListener"), "removeListener"];
    }
    for (const type of types) {
      for (const listener of listenersOf(this, type).reverse()) methods.removeListener.call(this, type, listener);
    }
    return this;
  },
  listeners(type) {
    return listenersOf(this, type).map((listener) => listener.listener ?? listener);
  },
  rawListeners(type) {
    return listenersOf(this, type);
  },
  listenerCount(type, listener) {
    if (listener) return listenersOf(this, type).filter((other) => other === listener || other.listener === listener).length;
    const entry = this._events?.[type];
    return entry === undefined ? 0 : typeof entry === "function" ? 1 : entry.length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
};

Object.assign(EventEmitter.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined }, methods,
  { on: methods.addListener, off: methods.removeListener });

const helper = (name) => () => require("internal/event_helpers")[name];
defineLazily(EventEmitter, {
  addAbortListener: helper("addAbortListener"), once: helper("once"), on: helper("on"),
  getEventListeners: helper("getEventListeners"), getMaxListeners: helper("getMaxListeners"),
  setMaxListeners: helper("setMaxListeners"),
});
defineAbsent(EventEmitter, "events", "EventEmitterAsyncResource");

module.exports = Object.assign(EventEmitter, {
  EventEmitter, captureRejectionSymbol, errorMonitor, init,
  captureRejections: false, defaultMaxListeners: 10, usingDomains: false,
  listenerCount: (emitter, type) => helper("getEventListeners")()(emitter, type).length,
});
