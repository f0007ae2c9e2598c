// fs.ReadStream and fs.WriteStream. They go through `fs`'s own members, which packages patch.
"use strict";

const fs = require("fs");
const { Buffer } = require("buffer");
const Readable = require("internal/streams/readable");
const Writable = require("internal/streams/writable");
const { addMethods, inherit } = require("internal/define");
const { toOptions, toPath } = require("internal/fs/arguments");

function setUp(stream, Base, path, given, defaults) {
  const options = { ...defaults, ...toOptions(given) };
  const handle = typeof options.fd === "object" ? options.fd : null;
  Object.assign(stream, { fd: handle?.fd ?? options.fd ?? null, flags: options.flags, mode: options.mode, pos: options.start, _handle: handle });
  if (stream.fd === null) stream.path = toPath(path);
  Base.call(stream, { ...options, defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true });
  return options;
}

const shared = {
  _construct(done) {
    if (this.fd !== null) return done();
    return fs.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit("open", fd);
      return this.emit("ready");
    });
  },
  _destroy(error, done) {
    const { fd } = this;
    this.fd = null;
    if (this._handle) this._handle.close().then(() => done(error), done);
    else if (fd === null) done(error);
    else fs.close(fd, (closing) => done(error ?? closing));
  },
  close(callback) {
    if (callback) require("stream").finished(this, callback);
    if (this instanceof Writable) this.end();
    else this.destroy();
  },
};

const ReadStream = /** @type {any} */ (function (path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  this.end = setUp(this, Readable, path, options, { flags: "r", highWaterMark: 65536 }).end ?? Infinity;
  this.bytesRead = 0;
});

const WriteStream = /** @type {any} */ (function (path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  setUp(this, Writable, path, options, { flags: "w" });
  this.bytesWritten = 0;
});

inherit(ReadStream, Readable);
inherit(WriteStream, Writable);

addMethods(ReadStream, shared, {
  _read(wanted) {
    const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return void this.push(null);
    return fs.read(this.fd, Buffer.allocUnsafeSlow(size), 0, size, this.pos, (error, count, buffer) => {
      if (error) return this.destroy(error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      return this.push(count > 0 ? buffer.subarray(0, count) : null);
    });
  },
});

addMethods(WriteStream, shared, {
  _write(chunk, encoding, done) {
    fs.write(this.fd, chunk, 0, chunk.length, this.pos, (error, count) => {
      if (error) return done(error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesWritten += count;
      return count < chunk.length ? this._write(chunk.subarray(count), encoding, done) : done();
    });
  },
  _writev(writes, done) {
    this._write(Buffer.concat(writes.map(({ chunk }) => chunk)), "buffer", done);
  },
});

module.exports = { ReadStream, WriteStream };
