// node:timers/promises
"use strict";

const timers = require("timers");
const { AbortError } = require("internal/errors");
const { checkObject, checkSignal } = require("internal/validate");

function wait(start, clear, value, options = {}) {
  return new Promise((resolve, reject) => {
    const signal = checkSignal(checkObject(options, "options").signal);
    if (signal?.aborted) throw new AbortError(signal);
    const abort = () => {
      clear(timer);
      reject(new AbortError(signal));
    };
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (options.ref === false) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

const setTimeout = (delay, value, options) => wait((done) => timers.setTimeout(done, delay), timers.clearTimeout, value, options);
const setImmediate = (value, options) => wait(timers.setImmediate, timers.clearImmediate, value, options);

async function* setInterval(delay, value, options = {}) {
  const signal = checkSignal(checkObject(options, "options").signal);
  let owed = 0;
  let wake = () => {};
  const onAbort = () => wake();
  const timer = timers.setInterval(() => {
    owed++;
    wake();
  }, delay);
  if (options.ref === false) timer.unref();
  signal?.addEventListener("abort", onAbort);
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
      for (; owed > 0; owed--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    timers.clearInterval(timer);
    signal?.removeEventListener("abort", onAbort);
  }
}

const scheduler = { wait: (delay, options) => setTimeout(delay, undefined, options), yield: () => setImmediate() };

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
