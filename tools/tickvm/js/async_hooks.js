// node:async_hooks, without the hooks. The engine carries one value from a job to the jobs that it
// causes; here that is a Map from each AsyncLocalStorage to its store.
"use strict";

const { context, setContext } = binding("loop");
const { defineAbsent } = require("internal/define");

require("internal/loop").trackContexts({ get: context, set: setContext });

function runIn(stores, callback, receiver, args) {
  const outer = context();
  setContext(stores);
  try {
    return callback.apply(receiver, args);
  } finally {
    setContext(outer);
  }
}

class AsyncResource {
  #stores = context();

  static bind(callback, type, receiver) {
    return new AsyncResource().bind(callback, receiver);
  }

  runInAsyncScope(callback, receiver, ...args) {
    return runIn(this.#stores, callback, receiver, args);
  }

  bind(callback, receiver) {
    const stores = this.#stores;
    return function (...args) {
      return runIn(stores, callback, receiver ?? this, args);
    };
  }

  emitDestroy() {
    return this;
  }
}

class AsyncLocalStorage {
  #defaultValue;

  constructor(options) {
    this.#defaultValue = options?.defaultValue;
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    return AsyncResource.bind((callback, ...args) => callback(...args));
  }

  getStore() {
    return context()?.has(this) ? context().get(this) : this.#defaultValue;
  }

  run(store, callback, ...args) {
    return runIn(new Map(context()).set(this, store), callback, null, args);
  }

  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  enterWith(store) {
    setContext(new Map(context()).set(this, store));
  }

  disable() {
    this.enterWith(undefined);
  }
}

module.exports = defineAbsent({ AsyncLocalStorage, AsyncResource }, "async_hooks",
  "createHook executionAsyncId executionAsyncResource triggerAsyncId");
