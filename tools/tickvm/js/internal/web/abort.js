// AbortController and AbortSignal.
"use strict";

const { defineWebInterface, inspectAs } = require("internal/define");
const { DOMException } = require("internal/web/dom_exception");
const { Event, EventTarget, defineHandler } = require("internal/web/events");

const PERMIT = Symbol("permit");
let abort;

class AbortSignal extends EventTarget {
  #reason;
  #followers = [];

  static {
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
      if (signal.aborted) return signal;
      signal.#reason = reason;
      signal.dispatchEvent(new Event("abort"));
      for (const follower of signal.#followers.splice(0)) abort(follower, reason);
      return signal;
    };
  }

  constructor(permit) {
    super();
    if (permit !== PERMIT) throw require("internal/errors").illegalConstructor();
  }

  static abort(reason) {
    return abort(new AbortSignal(PERMIT), reason);
  }

  static timeout(delay) {
    const signal = new AbortSignal(PERMIT);
    require("timers").setTimeout(() => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError")), delay).unref();
    return signal;
  }

  static any(sources) {
    const signal = new AbortSignal(PERMIT);
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.#followers.push(signal);
    }
    return signal;
  }

  get aborted() {
    return this.#reason !== undefined;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.aborted) throw this.#reason;
  }
}

class AbortController {
  #signal = new AbortSignal(PERMIT);

  get signal() {
    return this.#signal;
  }

  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}

defineHandler(AbortSignal, "abort");
[AbortSignal, AbortController].forEach(defineWebInterface);
inspectAs(AbortSignal, ["aborted"]);
inspectAs(AbortController, ["signal"]);

module.exports = { AbortController, AbortSignal };
