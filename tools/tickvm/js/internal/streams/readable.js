// stream.Readable
"use strict";

const { Buffer } = require("buffer");
const { Stream, addCommonMembers, commonState, errorOrDestroy, fail, initialize, toChunk } = require("internal/streams/base");
const { addMethods, defineAccessors, inherit } = require("internal/define");
const { Queue, nextTick } = require("internal/loop");
const iteration = () => require("internal/streams/iteration");

// What has been pushed and not yet read, for packages that look.
/** @type {PropertyDescriptorMap & Record<string, ThisType<any>>} */
const BUFFER = { buffer: { get() { return [...this.front.toReversed(), ...this.queue]; } } };

function newState(options) {
  const decoder = options.encoding ? new (require("string_decoder").StringDecoder)(options.encoding) : null;
  return Object.assign(Object.defineProperties(commonState(options, "readable"), BUFFER), {
    // `front` holds what was put back, last first. It comes before `queue`.
    front: [], queue: new Queue(), pipes: [], flowing: null, ended: false, endEmitted: false, reading: false, needReadable: false,
    emittedReadable: false, readingMore: false, resumeScheduled: false, dataEmitted: false, readable: true,
    decoder, encoding: decoder?.encoding ?? null,
  });
}

const Readable = /** @type {any} */ (function (options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = newState(options ?? {});
  initialize(this, options ?? {}, ["read"], () => resumeReading(this));
});
inherit(Readable, Stream);

const resumeReading = (stream) => stream._readableState.needReadable && readAhead(stream, stream._readableState);

function flow(stream) {
  while (stream._readableState.flowing && stream.read() !== null);
}

function announce(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (!state.emittedReadable) nextTick(announce, stream, state);
  state.emittedReadable = true;
}

// Fills the buffer up to its mark, for as long as the source gives data at once.
function readAhead(stream, state) {
  if (state.readingMore || !state.constructed) return;
  state.readingMore = true;
  nextTick(() => {
    for (let before; before !== state.length && !state.ended && !state.reading && (state.length < state.highWaterMark || (state.flowing && state.length === 0)); ) {
      before = state.length;
      stream.read(0);
    }
    state.readingMore = false;
  });
}

function accept(stream, given, encoding, isPutBack) {
  const state = stream._readableState;
  if (!isPutBack) state.reading = false;
  if (given === null) {
    if (state.ended) return false;
    const rest = state.decoder?.end();
    if (rest) store(state, rest, false);
    state.ended = true;
    if (state.sync) announceSoon(stream, state);
    else announce(stream, state);
    return false;
  }
  let chunk = given;
  if (!state.objectMode && given !== undefined) {
    if (typeof given !== "string") chunk = toChunk(given);
    else if (state.encoding !== (encoding || state.defaultEncoding)) chunk = Buffer.from(given, encoding || state.defaultEncoding);
    if (state.decoder) chunk = isPutBack ? chunk.toString(state.encoding) : state.decoder.write(chunk);
  }
  if (state.objectMode || chunk?.length > 0) {
    if (isPutBack ? state.endEmitted : state.ended) {
      errorOrDestroy(stream, isPutBack ? fail(Error, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event") : fail(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
      return false;
    }
    if (state.destroyed || state.errored) return false;
    if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0) {
      state.dataEmitted = true;
      stream.emit("data", chunk);
    } else {
      store(state, chunk, isPutBack);
      if (state.needReadable) announceSoon(stream, state);
    }
  }
  readAhead(stream, state);
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

function store(state, chunk, isPutBack) {
  state.length += state.objectMode ? 1 : chunk.length;
  (isPutBack ? state.front : state.queue).push(chunk);
}

// Without a size, it takes one chunk.
function take(state, size) {
  const next = () => (state.front.length > 0 ? state.front.pop() : state.queue.shift());
  const parts = [next()];
  if (state.objectMode || size === undefined) {
    state.length -= state.objectMode ? 1 : parts[0].length;
    return parts[0];
  }
  let extra = parts[0].length - size;
  while (extra < 0) extra += parts[parts.push(next()) - 1].length;
  if (extra > 0) {
    const last = parts.pop();
    parts.push(last.slice(0, -extra));
    state.front.push(last.slice(-extra));
  }
  state.length -= size;
  return parts.length === 1 ? parts[0] : state.decoder ? parts.join("") : Buffer.concat(parts);
}

function endSoon(stream, state) {
  nextTick(() => {
    if (state.endEmitted || state.errored || state.closeEmitted || state.length > 0) return;
    state.endEmitted = true;
    stream.emit("end");
    const writing = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) nextTick(() => stream.writable && stream.end());
    else if (state.autoDestroy && (!writing || writing.finished || !writing.writable)) stream.destroy();
  });
}

function read(size) {
  const state = this._readableState;
  if (size > state.highWaterMark) state.highWaterMark = 2 ** Math.ceil(Math.log2(size));
  if (size !== 0) state.emittedReadable = false;
  const nextSize = () => (state.objectMode ? 1 : (state.front.at(-1) ?? state.queue.peek()).length);
  const available = () => {
    if (state.length === 0 || size <= 0) return 0;
    if (state.objectMode || size === undefined) return state.objectMode || state.flowing || !state.decoder ? nextSize() : state.length;
    return size <= state.length ? size : state.ended ? state.length : 0;
  };
  const wantsMore = state.needReadable || state.length === 0 || state.length - available() < state.highWaterMark;
  if (wantsMore && !state.ended && !state.reading && !state.destroyed && !state.errored && state.constructed) {
    state.reading = state.sync = true;
    if (state.length === 0) state.needReadable = true;
    try {
      this._read(state.highWaterMark);
    } catch (error) {
      errorOrDestroy(this, error);
    }
    state.sync = false;
  }
  const count = available();
  const chunk = count > 0 ? take(state, count) : null;
  if (count === 0) state.needReadable = state.length <= state.highWaterMark;
  if (state.length === 0 && state.ended) endSoon(this, state);
  else if (state.length === 0) state.needReadable = true;
  if (count > 0 && !state.errorEmitted && !state.closeEmitted) {
    state.dataEmitted = true;
    this.emit("data", chunk);
  }
  return chunk;
}

function pipe(target, options) {
  const state = this._readableState;
  const subscriptions = new (require("internal/event_helpers").Subscriptions)();
  const waiting = (state.awaitDrainWriters ??= new Set());
  const unpipe = () => this.unpipe(target);
  const onEnd = options?.end === false || target._isStdio ? unpipe : () => target.end();
  const onDrain = () => waiting.delete(target) && waiting.size === 0 && this.listenerCount("data") > 0 && this.resume();
  const wait = () => state.pipes.includes(target) && waiting.add(target) && this.pause();
  state.pipes.push(target);
  if (state.endEmitted) nextTick(onEnd);
  else subscriptions.add(this, "end", onEnd);
  subscriptions.add(this, "data", (chunk) => target.write(chunk) === false && wait());
  subscriptions.add(target, "drain", onDrain);
  subscriptions.add(target, "close", unpipe);
  subscriptions.add(target, "finish", unpipe);
  subscriptions.add(target, "error", (error) => {
    unpipe();
    if (target.listenerCount("error") === 0) target.emit("error", error);
  });
  subscriptions.add(target, "unpipe", (source) => {
    if (source !== this) return;
    subscriptions.end();
    onDrain();
  });
  target.emit("pipe", this);
  if (target.writableNeedDrain) wait();
  else this.resume();
  return target;
}

addCommonMembers(Readable.prototype, "_readableState", {
  readableDidRead: "dataEmitted", readableHighWaterMark: "highWaterMark", readableFlowing: "flowing", readableLength: "length",
  readableObjectMode: "objectMode", readableEncoding: "encoding", readableEnded: "endEmitted",
});

addMethods(Readable, {
  read, pipe,
  _read() {
    throw require("internal/errors").notImplemented("_read()");
  },
  push(chunk, encoding) {
    return accept(this, chunk, encoding, false);
  },
  unshift(chunk, encoding) {
    return accept(this, chunk, encoding, true);
  },
  isPaused() {
    return this._readableState.flowing === false;
  },
  setEncoding(encoding) {
    const state = this._readableState;
    const decoder = new (require("string_decoder").StringDecoder)(encoding);
    let text = "";
    while (state.length > 0) text += decoder.write(take(state, undefined));
    Object.assign(state, { decoder, encoding: decoder.encoding });
    if (text) store(state, text, false);
    return this;
  },
  unpipe(target) {
    const state = this._readableState;
    const removed = state.pipes.filter((other) => target === undefined || other === target);
    state.pipes = state.pipes.filter((other) => !removed.includes(other));
    if (removed.length > 0 && state.pipes.length === 0) this.pause();
    for (const other of removed) other.emit("unpipe", this, { hasUnpiped: false });
    return this;
  },
  on(type, listener) {
    Stream.prototype.on.call(this, type, listener);
    const state = this._readableState;
    if (type === "data" && state.flowing !== false) this.resume();
    if (type === "readable" && !state.endEmitted && this.listenerCount(type) === 1) {
      Object.assign(state, { needReadable: true, flowing: false, emittedReadable: false });
      if (state.length > 0) announceSoon(this, state);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },
  removeListener(type, listener) {
    Stream.prototype.removeListener.call(this, type, listener);
    if (type !== "readable") return this;
    nextTick(() => {
      if (this.listenerCount("data") > 0) this.resume();
      else if (this.listenerCount("readable") === 0 && !this._readableState.flowing) this._readableState.flowing = null;
    });
    return this;
  },
  resume() {
    const state = this._readableState;
    if (state.flowing) return this;
    state.flowing = this.listenerCount("readable") === 0;
    if (state.resumeScheduled) return this;
    state.resumeScheduled = true;
    nextTick(() => {
      if (!state.reading) this.read(0);
      state.resumeScheduled = false;
      this.emit("resume");
      flow(this);
      if (state.flowing && !state.reading) this.read(0);
    });
    return this;
  },
  pause() {
    if (this._readableState.flowing === false) return this;
    this._readableState.flowing = false;
    this.emit("pause");
    return this;
  },
  wrap(old) {
    old.on("data", (chunk) => this.push(chunk) || old.pause?.());
    old.on("end", () => this.push(null));
    old.on("error", (error) => errorOrDestroy(this, error));
    this._read = () => old.resume?.();
    return this;
  },
  iterator(options) {
    return iteration().iterate(this, options);
  },
  [Symbol.asyncIterator]() {
    return iteration().iterate(this);
  },
});
addMethods(Readable, { addListener: Readable.prototype.on, off: Readable.prototype.removeListener });
for (const name of ["map", "filter", "flatMap", "take", "drop", "forEach", "toArray", "reduce", "some", "every", "find"]) {
  Readable.prototype[name] = function (...args) {
    return iteration().operators[name](this, ...args);
  };
}

defineAccessors(Readable.prototype, {
  get readable() {
    const state = this._readableState;
    return Boolean(state?.readable) && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
});

Readable.from = (iterable, options) => iteration().from(iterable, options);

Object.defineProperty(Readable, "internals", { value: { newState, resumeReading } });

module.exports = Readable;
