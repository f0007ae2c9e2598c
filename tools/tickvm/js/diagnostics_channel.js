// node:diagnostics_channel. Packages publish to it, and almost never is anyone listening.
"use strict";

const { defineAbsent, defineLazily } = require("internal/define");

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) subscriber(message, this.name);
  }
}

const channels = new Map();
const channel = (name) => channels.get(name) ?? channels.set(name, new Channel(name)).get(name);

// Nobody can subscribe to a tracing channel as a whole, so tracing only makes the call.
function tracingChannel(name) {
  const tracing = {
    hasSubscribers: false,
    traceSync: (callback, context, receiver, ...args) => callback.apply(receiver, args),
    tracePromise: (callback, context, receiver, ...args) => callback.apply(receiver, args),
    traceCallback: (callback, position, context, receiver, ...args) => callback.apply(receiver, args),
  };
  for (const event of ["start", "end", "asyncStart", "asyncEnd", "error"]) defineLazily(tracing, { [event]: () => channel(`tracing:${name}:${event}`) });
  return defineAbsent(tracing, "TracingChannel", "subscribe unsubscribe");
}

module.exports = {
  Channel, channel, tracingChannel,
  hasSubscribers: (name) => channel(name).hasSubscribers,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
