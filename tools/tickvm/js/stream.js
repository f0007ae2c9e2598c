// node:stream, with the classes that both read and write.
"use strict";

const Readable = require("internal/streams/readable");
const Writable = require("internal/streams/writable");
const { Stream, defaultMarks, initialize } = require("internal/streams/base");
const { addAbortSignal, finished, pipeline } = require("internal/streams/finished");
const { PROMISIFY, addMethods, defineAbsent, defineLazily, inherit } = require("internal/define");

const Duplex = /** @type {any} */ (function (given) {
  if (!(this instanceof Duplex)) return new Duplex(given);
  const options = given ?? {};
  this._readableState = Readable.internals.newState(options);
  this._writableState = Writable.internals.newState(options);
  this.allowHalfOpen = options.allowHalfOpen !== false;
  if (options.readable === false) Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options.writable === false) Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
  initialize(this, options, ["read", "write", "writev", "final", "transform", "flush"], () => {
    Readable.internals.resumeReading(this);
    Writable.internals.resumeWriting(this);
  });
});
inherit(Duplex, Readable);
for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (key === "destroy" || !(key in Duplex.prototype)) Object.defineProperty(Duplex.prototype, key, descriptor);
}

// The callback of a write that waits until its output is read.
const HELD = Symbol("held");

function flush(stream, done) {
  const finish = (error, data) => {
    if (error) return done ? done(error) : stream.destroy(error);
    if (data !== undefined && data !== null) stream.push(data);
    stream.push(null);
    return done?.();
  };
  if (typeof stream._flush === "function" && !stream.destroyed) stream._flush(finish);
  else finish();
}

const Transform = /** @type {any} */ (function (options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  this[HELD] = null;
  // A subclass with a `_final` of its own is flushed after that.
  this.on("prefinish", () => this._final !== Transform.prototype._final && flush(this));
});
inherit(Transform, Duplex);

addMethods(Transform, {
  _transform() {
    throw require("internal/errors").notImplemented("_transform()");
  },
  _final(done) {
    flush(this, done);
  },
  _write(chunk, encoding, done) {
    const reading = this._readableState;
    const before = reading.length;
    this._transform(chunk, encoding, (error, data) => {
      if (error) return done(error);
      if (data !== undefined && data !== null) this.push(data);
      if (this._writableState.ended || reading.ended || reading.length === before || reading.length < reading.highWaterMark) return done();
      return void (this[HELD] = done);
    });
  },
  _read() {
    const done = this[HELD];
    this[HELD] = null;
    done?.();
  },
});

const PassThrough = /** @type {any} */ (function (options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
});
inherit(PassThrough, Transform);
PassThrough.prototype._transform = (chunk, encoding, done) => done(null, chunk);

defineLazily(pipeline, { [PROMISIFY]: () => require("stream/promises").pipeline });
defineLazily(finished, { [PROMISIFY]: () => require("stream/promises").finished });
defineLazily(Stream, { promises: () => require("stream/promises") });
defineAbsent(Stream, "stream", "compose duplexPair");
defineAbsent(Readable, "Readable", "fromWeb toWeb");
defineAbsent(Writable, "Writable", "fromWeb toWeb");
defineAbsent(Duplex, "Duplex", "from");

module.exports = Object.assign(Stream, {
  Stream, Readable, Writable, Duplex, Transform, PassThrough, addAbortSignal, finished, pipeline,
  isDestroyed: (stream) => Boolean(stream?.destroyed),
  isDisturbed: (stream) => Boolean(stream?.readableDidRead),
  isErrored: (stream) => Boolean(stream?.errored),
  isReadable: (stream) => stream?.readable ?? null,
  isWritable: (stream) => stream?.writable ?? null,
  getDefaultHighWaterMark: (objectMode) => defaultMarks[objectMode ? "objects" : "bytes"],
  setDefaultHighWaterMark: (objectMode, mark) => void (defaultMarks[objectMode ? "objects" : "bytes"] = mark),
});
