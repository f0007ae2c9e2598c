// MessageChannel. Both ports are on the one thread, so a port that only waits can never be sent
// anything, and does not keep the process alive.
"use strict";

const { Queue, post } = require("internal/loop");
const { structuredClone } = require("internal/web/clone");
const { Event, EventTarget, defineHandler } = require("internal/web/events");

class MessageEvent extends Event {
  constructor(type, options = undefined) {
    super(type, options);
    this.data = options?.data === undefined ? null : options.data;
    this.ports = options?.ports ?? [];
  }
}

const PERMIT = Symbol("permit");
let entangle;
let receiveMessageOnPort;

class MessagePort extends EventTarget {
  #other = null;
  #inbox = new Queue();
  #isStarted = false;
  #isReferenced = true;
  // From a listener of `on` to the one that stands for it.
  #adapters = new Map();

  static {
    entangle = (first, second) => void ([first.#other, second.#other] = [second, first]);
    receiveMessageOnPort = (port) => (port.#inbox.length > 0 ? { message: port.#inbox.shift().data } : undefined);
  }

  constructor(permit) {
    super();
    if (permit !== PERMIT) throw require("internal/errors").illegalConstructor();
  }

  #deliverLater() {
    post(() => this.#inbox.length > 0 && this.dispatchEvent(this.#inbox.shift()));
  }

  postMessage(message, options) {
    const transfer = Array.isArray(options) ? options : options?.transfer ?? [];
    const data = structuredClone(message, { transfer });
    const other = this.#other;
    if (other === null) return;
    other.#inbox.push(new MessageEvent("message", { data, ports: transfer.filter((item) => item instanceof MessagePort) }));
    if (other.#isStarted) other.#deliverLater();
  }

  start() {
    for (let i = 0; !this.#isStarted && i < this.#inbox.length; i++) this.#deliverLater();
    this.#isStarted = true;
  }

  close() {
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = null;
      post(() => port.dispatchEvent(new Event("close")));
    }
  }

  addEventListener(type, listener, options) {
    super.addEventListener(type, listener, options);
    if (type === "message") this.start();
  }

  on(type, listener, options) {
    this.#adapters.set(listener, (event) => listener.call(this, event.data));
    this.addEventListener(type, this.#adapters.get(listener), options);
    return this;
  }

  once(type, listener) {
    return this.on(type, listener, { once: true });
  }

  removeListener(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener));
    return this;
  }

  off(type, listener) {
    return this.removeListener(type, listener);
  }

  ref() {
    this.#isReferenced = true;
  }

  unref() {
    this.#isReferenced = false;
  }

  hasRef() {
    return this.#isReferenced;
  }
}
defineHandler(MessagePort, "message");

class MessageChannel {
  port1 = new MessagePort(PERMIT);
  port2 = new MessagePort(PERMIT);

  constructor() {
    entangle(this.port1, this.port2);
  }
}

module.exports = { MessageChannel, MessageEvent, MessagePort, receiveMessageOnPort };
