// What readable and writable streams share: the legacy base class, construction, errors and
// destruction. Packages read `_readableState` and `_writableState`, so their fields have Node's names.
"use strict";

const EventEmitter = require("events");
const { defineAccessors, inherit } = require("internal/define");
const { nextTick } = require("internal/loop");

const fail = (Type, code, message) => require("internal/errors").codedError(Type, code, message);

function Stream(options) {
  EventEmitter.call(this, options);
}
inherit(Stream, EventEmitter);

Stream.prototype.pipe = function (target, options) {
  this.on("data", (chunk) => target.writable && target.write(chunk) === false && this.pause?.());
  target.on("drain", () => this.readable && this.resume?.());
  if (!target._isStdio && options?.end !== false) this.once("end", () => target.end());
  target.emit("pipe", this);
  return target;
};

const defaultMarks = { bytes: 65536, objects: 16 };
const statesOf = (stream) => [stream._readableState, stream._writableState].filter(Boolean);
const setOnBoth = (stream, fields) => statesOf(stream).forEach((state) => Object.assign(state, fields));

// `side` is "readable" or "writable".
function commonState(options, side) {
  const objectMode = Boolean(options.objectMode || options[side + "ObjectMode"]);
  return {
    objectMode, highWaterMark: options.highWaterMark ?? options[side + "HighWaterMark"] ?? defaultMarks[objectMode ? "objects" : "bytes"],
    length: 0, sync: true, constructed: true, destroyed: false, errored: null, errorEmitted: false, closed: false,
    closeEmitted: false, emitClose: options.emitClose !== false, autoDestroy: options.autoDestroy !== false,
    defaultEncoding: options.defaultEncoding ?? "utf8",
  };
}

function emitError(stream, error) {
  if (statesOf(stream).some((state) => state.errorEmitted)) return;
  setOnBoth(stream, { errorEmitted: true });
  stream.emit("error", error);
}

function noteError(stream, error) {
  for (const state of statesOf(stream)) state.errored ??= error ?? null;
}

// Calls `method` with a callback that counts once. A throw counts as a call with the error.
function callOnce(method, callback) {
  let isCalled = false;
  const done = (error) => {
    if (isCalled) return;
    isCalled = true;
    callback(error);
  };
  try {
    method(done);
  } catch (error) {
    done(error);
  }
}

const PENDING_DESTROY = Symbol("pendingDestroy");

function destroy(error, callback) {
  const [state] = statesOf(this);
  if (state.destroyed) {
    callback?.();
    return this;
  }
  noteError(this, error);
  setOnBoth(this, { destroyed: true });
  const run = (cause) => callOnce((done) => this._destroy(cause ?? null, done), (outcome) => {
    noteError(this, outcome);
    setOnBoth(this, { closed: true });
    callback?.(outcome);
    nextTick(() => {
      if (outcome) emitError(this, outcome);
      setOnBoth(this, { closeEmitted: true });
      if (state.emitClose) this.emit("close");
    });
  });
  if (state.constructed) run(error);
  else this[PENDING_DESTROY] = (failure) => run(error ?? failure);
  return this;
}

function errorOrDestroy(stream, error) {
  const [state] = statesOf(stream);
  if (state.destroyed) return;
  if (state.autoDestroy) return void stream.destroy(error);
  noteError(stream, error);
  nextTick(emitError, stream, error);
}

// `methods` names the options that stand in for a subclass's methods.
function initialize(stream, options, methods, onConstructed) {
  for (const name of [...methods, "destroy", "construct"]) {
    if (typeof options[name] === "function") stream["_" + name] = options[name];
  }
  Stream.call(stream, options);
  if (options.signal) require("internal/streams/finished").addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function") return;
  setOnBoth(stream, { constructed: false });
  nextTick(callOnce, (done) => stream._construct(done), (error) => nextTick(() => {
    setOnBoth(stream, { constructed: true });
    if (stream[PENDING_DESTROY]) stream[PENDING_DESTROY](error);
    else if (error) errorOrDestroy(stream, error);
    else onConstructed();
  }));
}

// `fields` maps the name of a getter to the field of the state that it gives.
function addCommonMembers(prototype, stateKey, fields) {
  Object.assign(prototype, {
    destroy,
    _destroy: (error, done) => done(error),
    _undestroy() {
      setOnBoth(this, { destroyed: false, closed: false, closeEmitted: false, errored: null, errorEmitted: false, ended: false, ending: false, finished: false, endEmitted: false, prefinished: false, finalCalled: false });
    },
    [EventEmitter.captureRejectionSymbol](error) {
      this.destroy(error);
    },
  });
  defineAccessors(prototype, {
    get destroyed() {
      return this[stateKey]?.destroyed ?? false;
    },
    set destroyed(destroyed) {
      setOnBoth(this, { destroyed });
    },
  });
  for (const [name, field] of Object.entries({ closed: "closed", errored: "errored", ...fields })) {
    Object.defineProperty(prototype, name, { configurable: true, get() { return this[stateKey]?.[field]; } });
  }
}

function toChunk(chunk) {
  const { Buffer } = require("buffer");
  if (chunk instanceof Buffer) return chunk;
  if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  throw require("internal/errors").invalidType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);
}

module.exports = { Stream, addCommonMembers, callOnce, commonState, defaultMarks, destroy, errorOrDestroy, fail, initialize, noteError, toChunk };
