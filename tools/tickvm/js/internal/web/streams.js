// ReadableStream, with its default reader. Piping, and readers that bring their own buffer, are absent.
"use strict";

const { defineAbsent, defineHidden, defineWebInterface } = require("internal/define");
const { codedError, unavailable } = require("internal/errors");
const { Queue } = require("internal/loop");

const invalidState = (reason) => codedError(TypeError, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

// What lies between a stream's source and its reader.
class Conduit {
  chunks = new Queue();
  queuedSize = 0;
  reads = new Queue();
  closed = Promise.withResolvers();
  state = "readable";
  isClosing = false;
  isPulling = true;
  owesPull = true;

  constructor(source, { highWaterMark = source.type === "bytes" ? 0 : 1, size = undefined }) {
    this.source = source;
    this.highWaterMark = highWaterMark;
    this.sizeOf = size ?? ((chunk) => (source.type === "bytes" ? chunk.byteLength : 1));
    const desiredSize = () => (this.state === "errored" ? null : this.state === "closed" ? 0 : highWaterMark - this.queuedSize);
    this.controller = {
      enqueue: (chunk) => this.enqueue(chunk),
      close: () => this.close(),
      error: (error) => this.end("errored", error),
      get desiredSize() {
        return desiredSize();
      },
    };
    this.closed.promise.catch(() => {});
    this.afterSource(source.start?.(this.controller));
  }

  afterSource(result) {
    Promise.resolve(result).then(() => {
      this.isPulling = false;
      if (this.owesPull) this.pull();
    }, this.controller.error);
  }

  pull() {
    this.owesPull = this.isPulling;
    const isWanted = this.reads.length > 0 || this.queuedSize < this.highWaterMark;
    if (this.isPulling || this.isClosing || this.state !== "readable" || !isWanted) return;
    this.isPulling = true;
    this.afterSource(Promise.try(() => this.source.pull?.(this.controller)));
  }

  enqueue(value) {
    if (this.isClosing || this.state !== "readable") throw invalidState("Controller is already closed");
    if (this.reads.length > 0) {
      this.reads.shift().resolve({ done: false, value });
    } else {
      const size = this.sizeOf(value);
      this.chunks.push({ value, size });
      this.queuedSize += size;
    }
    this.pull();
  }

  close() {
    if (this.isClosing || this.state !== "readable") throw invalidState("Controller is already closed");
    this.isClosing = true;
    if (this.chunks.length === 0) this.end("closed");
  }

  end(state, error) {
    if (this.state !== "readable") return;
    this.state = state;
    this.chunks = new Queue();
    if (state === "errored") this.closed.reject(error);
    else this.closed.resolve(undefined);
    while (this.reads.length > 0) this.reads.shift().resolve(this.read());
  }

  read() {
    if (this.state !== "readable") return this.closed.promise.then(() => ({ done: true, value: undefined }));
    const read = Promise.withResolvers();
    if (this.chunks.length > 0) {
      const { value, size } = this.chunks.shift();
      this.queuedSize -= size;
      read.resolve({ done: false, value });
      if (this.isClosing && this.chunks.length === 0) this.end("closed");
    } else {
      this.reads.push(read);
    }
    this.pull();
    return read.promise;
  }

  async cancel(reason) {
    if (this.state !== "readable") return this.closed.promise;
    this.end("closed");
    return void (await this.source.cancel?.(reason));
  }
}

class ReadableStream {
  #conduit;
  #reader = null;

  constructor(source = {}, strategy = {}) {
    this.#conduit = new Conduit(source, strategy);
  }

  static from(iterable) {
    const iterator = (async function* () {
      yield* iterable;
    })();
    const pull = (controller) => iterator.next().then(({ done, value }) => (done ? controller.close() : controller.enqueue(value)));
    return new ReadableStream({ pull, cancel: () => iterator.return() }, { highWaterMark: 0 });
  }

  get locked() {
    return this.#reader !== null;
  }

  async cancel(reason) {
    if (this.locked) throw invalidState("ReadableStream is locked");
    return this.#conduit.cancel(reason);
  }

  getReader(options) {
    if (options?.mode === "byob") throw unavailable("ReadableStreamBYOBReader");
    if (this.locked) throw invalidState("ReadableStream is locked");
    const ifHeld = (work) => (this.#reader === reader ? work() : Promise.reject(invalidState("The reader is not attached to a stream")));
    const reader = {
      closed: this.#conduit.closed.promise,
      read: () => ifHeld(() => this.#conduit.read()),
      cancel: (reason) => ifHeld(() => this.#conduit.cancel(reason)),
      releaseLock: () => {
        if (this.#reader !== reader) return;
        this.#reader = null;
        while (this.#conduit.reads.length > 0) this.#conduit.reads.shift().reject(invalidState("Releasing reader"));
      },
    };
    return (this.#reader = reader);
  }

  async *values(options) {
    const reader = this.getReader();
    try {
      for (let next; !(next = await reader.read()).done; ) yield next.value;
    } finally {
      if (!options?.preventCancel && this.#conduit.state === "readable") await reader.cancel();
      reader.releaseLock();
    }
  }
}

defineAbsent(ReadableStream.prototype, "ReadableStream", "pipeThrough pipeTo tee");
defineWebInterface(ReadableStream);
defineHidden(ReadableStream.prototype, Symbol.asyncIterator, ReadableStream.prototype.values);

module.exports = { ReadableStream };
