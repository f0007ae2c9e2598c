// The functions of node:events that serve an EventEmitter and an EventTarget alike.
"use strict";

const EventEmitter = require("events");
const { defineDisposal } = require("internal/define");
const { AbortError, invalidType } = require("internal/errors");
const { Queue } = require("internal/loop");
const { checkSignal } = require("internal/validate");

const isEmitter = (source) => typeof source?.on === "function";

// Listens to several sources, and stops all of that at once.
class Subscriptions {
  #undo = [];

  add(source, type, listener) {
    if (isEmitter(source)) {
      source.on(type, listener);
      this.#undo.push(() => source.removeListener(type, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(type, listener);
      this.#undo.push(() => source.removeEventListener(type, listener));
    } else {
      throw invalidType("emitter", "an instance of EventEmitter", source);
    }
  }

  // Has `fail` told of the source's errors, and of the signal.
  addFailures(source, type, signal, fail) {
    if (type !== "error" && isEmitter(source)) this.add(source, "error", fail);
    if (signal) this.add(signal, "abort", () => fail(new AbortError(signal)));
  }

  end() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

async function once(source, type, options) {
  const signal = checkSignal(options?.signal);
  if (signal?.aborted) throw new AbortError(signal);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    const finish = (settle, value) => {
      subscriptions.end();
      settle(value);
    };
    subscriptions.add(source, type, (...args) => finish(resolve, args));
    subscriptions.addFailures(source, type, signal, (error) => finish(reject, error));
  });
}

// `pick` turns an event's arguments into what the iterator gives.
function iterateEvents(source, type, options, pick) {
  const signal = checkSignal(options?.signal);
  if (signal?.aborted) throw new AbortError(signal);
  const highWaterMark = options?.highWaterMark ?? Infinity;
  const subscriptions = new Subscriptions();
  const unread = new Queue();
  const readers = new Queue();
  let isOver = false;
  let isPaused = false;
  let failure = null;

  const finish = () => {
    isOver = true;
    subscriptions.end();
    while (readers.length > 0) readers.shift().resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  };
  const fail = (error) => {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    finish();
  };
  subscriptions.add(source, type, (...args) => {
    if (readers.length > 0) return readers.shift().resolve({ value: pick(args), done: false });
    unread.push(pick(args));
    if (isPaused || unread.length <= highWaterMark) return undefined;
    isPaused = true;
    return source.pause();
  });
  subscriptions.addFailures(source, type, signal, fail);
  for (const closing of options?.close ?? []) subscriptions.add(source, closing, finish);

  return {
    next() {
      if (unread.length > 0) {
        const value = unread.shift();
        if (isPaused && unread.length === 0 && !isOver) {
          isPaused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = null;
        return Promise.reject(error);
      }
      return isOver ? finish() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: finish,
    throw: fail,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function addAbortListener(signal, listener) {
  const subscriptions = new Subscriptions();
  if (checkSignal(signal, "signal").aborted) binding("loop").enqueueJob(() => listener());
  else subscriptions.add(signal, "abort", listener);
  const disposable = Object.create(null);
  defineDisposal(disposable, "dispose", () => subscriptions.end());
  return disposable;
}

const targetLimits = new WeakMap();

function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (typeof source.setMaxListeners === "function") source.setMaxListeners(limit);
    else targetLimits.set(source, limit);
  }
}

module.exports = {
  Subscriptions, addAbortListener, iterateEvents, once, setMaxListeners,
  on: (source, type, options) => iterateEvents(source, type, options, (args) => args),
  getEventListeners: (source, type) =>
    typeof source.listeners === "function" ? source.listeners(type) : require("internal/web/events").listenersOf(source, type),
  getMaxListeners: (source) => source.getMaxListeners?.() ?? targetLimits.get(source) ?? EventEmitter.defaultMaxListeners,
};
