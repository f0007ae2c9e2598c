// stream.Writable
"use strict";

const { Stream, addCommonMembers, callOnce, commonState, destroy, errorOrDestroy, fail, initialize, noteError, toChunk } = require("internal/streams/base");
const { addMethods, defineAccessors, inherit } = require("internal/define");
const { Queue, nextTick } = require("internal/loop");

const destroyedError = (method) => fail(Error, "ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`);

function newState(options) {
  return Object.assign(commonState(options, "writable"), {
    decodeStrings: options.decodeStrings !== false, queue: new Queue(), corked: 0, writing: false, pendingcb: 0, needDrain: false,
    ending: false, ended: false, finalCalled: false, prefinished: false, finished: false, endCallbacks: [], writable: true,
    // The callbacks of writes that were done at once, which wait for the next tick.
    settled: [],
    getBuffer() {
      return [...this.queue];
    },
  });
}

const Writable = /** @type {any} */ (function (options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = newState(options ?? {});
  initialize(this, options ?? {}, ["write", "writev", "final"], () => resumeWriting(this));
});
inherit(Writable, Stream);
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return Object.prototype.isPrototypeOf.call(this.prototype, object) || (this === Writable && object?._writableState?.queue instanceof Queue);
  },
});

function abandonWrites(state) {
  if (state.writing) return;
  while (state.queue.length > 0) {
    const { size, callback } = state.queue.shift();
    state.length -= size;
    callback?.(state.errored ?? destroyedError("write"));
  }
  for (const callback of state.endCallbacks.splice(0)) callback(state.errored ?? destroyedError("end"));
}

function afterWrites(stream, state, callbacks) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (const callback of callbacks) {
    state.pendingcb--;
    callback?.(null);
  }
  if (state.destroyed) abandonWrites(state);
  finishIfDone(stream, state);
}

function startWrites(stream, state, writes) {
  let isDone = false;
  let isSync = true;
  const done = (error) => {
    if (isDone) return errorOrDestroy(stream, fail(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times"));
    isDone = true;
    state.writing = false;
    for (const { size } of writes) state.length -= size;
    if (error) {
      noteError(stream, error);
      return nextTick(() => {
        state.pendingcb -= writes.length;
        for (const { callback } of writes) callback?.(error);
        abandonWrites(state);
        errorOrDestroy(stream, error);
      });
    }
    if (!isSync) {
      writeQueued(stream, state);
      return afterWrites(stream, state, writes.map(({ callback }) => callback));
    }
    if (state.settled.length === 0) nextTick(() => afterWrites(stream, state, state.settled.splice(0)));
    for (const { callback } of writes) state.settled.push(callback);
    return undefined;
  };
  state.writing = true;
  if (writes.length > 1) stream._writev(writes, done);
  else stream._write(writes[0].chunk, writes[0].encoding, done);
  isSync = false;
}

function writeQueued(stream, state) {
  while (state.queue.length > 0 && !state.writing && !state.corked && state.constructed && !state.destroyed && !state.errored) {
    const writes = [state.queue.shift()];
    while (stream._writev && state.queue.length > 0) writes.push(state.queue.shift());
    startWrites(stream, state, writes);
  }
}

const isFlushed = (state) =>
  state.ending && state.constructed && state.length === 0 && state.queue.length === 0 && !state.writing && !state.destroyed && !state.errored && !state.finished;

function finishIfDone(stream, state) {
  if (!isFlushed(state) || state.finalCalled) return;
  state.finalCalled = true;
  callOnce((done) => (stream._final ? stream._final(done) : done()), (error) => {
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      return errorOrDestroy(stream, error);
    }
    state.prefinished = true;
    stream.emit("prefinish");
    return nextTick(() => {
      if (!isFlushed(state)) return;
      state.finished = true;
      for (const callback of state.endCallbacks.splice(0)) callback(null);
      stream.emit("finish");
      const reading = stream._readableState;
      if (state.autoDestroy && (!reading || reading.endEmitted || !reading.readable)) stream.destroy();
    });
  });
}

function resumeWriting(stream) {
  writeQueued(stream, stream._writableState);
  finishIfDone(stream, stream._writableState);
}

// Gives whether there is room for more, or the error that refuses the write.
function write(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw fail(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  encoding ||= state.defaultEncoding;
  if (!state.objectMode && (typeof chunk !== "string" || state.decodeStrings)) {
    chunk = typeof chunk === "string" ? require("buffer").Buffer.from(chunk, encoding) : toChunk(chunk);
    encoding = "buffer";
  }
  if (state.ending || state.destroyed) {
    const error = state.ending ? fail(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end") : destroyedError("write");
    if (callback) nextTick(callback, error);
    errorOrDestroy(stream, error);
    return error;
  }
  const size = state.objectMode ? 1 : chunk.length;
  state.pendingcb++;
  state.length += size;
  state.queue.push({ chunk, encoding, callback, size });
  writeQueued(stream, state);
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

addCommonMembers(Writable.prototype, "_writableState", {
  writableFinished: "finished", writableObjectMode: "objectMode", writableEnded: "ending", writableNeedDrain: "needDrain",
  writableHighWaterMark: "highWaterMark", writableCorked: "corked", writableLength: "length",
});

addMethods(Writable, {
  _writev: null,
  _write(chunk, encoding, done) {
    if (!this._writev) throw require("internal/errors").notImplemented("_write()");
    this._writev([{ chunk, encoding }], done);
  },
  write(chunk, encoding, callback) {
    return (typeof encoding === "function" ? write(this, chunk, null, encoding) : write(this, chunk, encoding, callback)) === true;
  },
  end(...args) {
    const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
    const state = this._writableState;
    const written = args[0] === undefined || args[0] === null || write(this, args[0], args[1]);
    let error = written instanceof Error ? written : state.errored;
    if (!error && state.finished) error = fail(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished");
    if (!error && state.destroyed) error = destroyedError("end");
    if (!error) {
      Object.assign(state, { corked: 0, ending: true, ended: true });
      resumeWriting(this);
    }
    if (callback && error) nextTick(callback, error);
    else if (callback) state.endCallbacks.push(callback);
    return this;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    this._writableState.corked = Math.max(this._writableState.corked - 1, 0);
    writeQueued(this, this._writableState);
  },
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = encoding;
    return this;
  },
  destroy(error, callback) {
    nextTick(abandonWrites, this._writableState);
    return destroy.call(this, error, callback);
  },
});

defineAccessors(Writable.prototype, {
  get writable() {
    const state = this._writableState;
    return Boolean(state?.writable) && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
});

Object.defineProperty(Writable, "internals", { value: { newState, resumeWriting } });

module.exports = Writable;
