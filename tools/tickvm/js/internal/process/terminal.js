// The streams of a terminal, and the codes that move its cursor.
"use strict";

const system = binding("system");
const Readable = require("internal/streams/readable");
const Writable = require("internal/streams/writable");
const { getColorDepth } = require("internal/colors");
const { inputOptions, outputOptions } = require("internal/process/stdio");

const send = (stream, code, done) => stream?.write(code, done) ?? true;
const step = (distance, back, forth) => (distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : "");

const cursor = {
  clearLine: (stream, side, done) => send(stream, `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`, done),
  clearScreenDown: (stream, done) => send(stream, "\x1b[0J", done),
  moveCursor: (stream, right, down, done) => send(stream, step(right, "D", "C") + step(down, "A", "B"), done),
  cursorTo: (stream, x, y, done) =>
    typeof y === "number" ? send(stream, `\x1b[${y + 1};${x + 1}H`, done) : send(stream, `\x1b[${x + 1}G`, y ?? done),
};

class ReadStream extends Readable {
  isTTY = true;
  isRaw = false;

  constructor(descriptor) {
    super(inputOptions(descriptor));
  }

  setRawMode(isRaw) {
    if (isRaw) throw require("internal/errors").unavailable("A terminal's raw mode");
    return this;
  }
}

class WriteStream extends Writable {
  isTTY = true;
  columns;
  rows;

  constructor(descriptor) {
    super(outputOptions(descriptor));
    [this.columns, this.rows] = system.terminalSize(descriptor);
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  getColorDepth(env) {
    return getColorDepth(env);
  }

  hasColors(count = 16, env = undefined) {
    return typeof count === "object" ? 2 ** getColorDepth(count) >= 16 : 2 ** getColorDepth(env) >= count;
  }
}

for (const [name, move] of Object.entries(cursor)) {
  WriteStream.prototype[name] = function (...args) {
    return Reflect.apply(move, undefined, [this, ...args]);
  };
}

module.exports = { ReadStream, WriteStream, cursor };
