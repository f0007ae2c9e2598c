// process.stdin, process.stdout and process.stderr.
"use strict";

const { isTerminal } = binding("system");
const { write } = binding("shell");

// Writes at once, so that a run that is killed loses no output.
function outputOptions(descriptor) {
  return {
    decodeStrings: false,
    write(chunk, encoding, done) {
      const isText = typeof chunk === "string" && encoding !== "utf8";
      write(descriptor, isText ? require("buffer").Buffer.from(chunk, encoding) : chunk);
      done();
    },
  };
}

// Reads only when there is input, so that timers run meanwhile.
function inputOptions(descriptor) {
  const { whenReadable, stopWaiting } = require("internal/loop");
  const { Buffer } = require("buffer");
  const scratch = Buffer.allocUnsafeSlow(65536);
  let isWanted = false;
  const wait = (stream) => whenReadable(descriptor, () => {
    const count = binding("fs").read(descriptor, scratch, 0, scratch.length, -1);
    isWanted = false;
    if (count < 0) stream.destroy(require("internal/system_errors").systemError(count, "read"));
    else stream.push(count === 0 ? null : Buffer.from(scratch.subarray(0, count)));
  });
  let isWatched = false;
  return {
    read() {
      isWanted = true;
      if (!isWatched) {
        isWatched = true;
        // Input that is paused does not keep the process alive.
        this.on("pause", () => stopWaiting(descriptor)).on("resume", () => isWanted && wait(this));
      }
      if (this.readableFlowing !== false || this.listenerCount("readable") > 0) wait(this);
    },
    destroy(error, done) {
      stopWaiting(descriptor);
      done(error);
    },
  };
}

function newOutput(descriptor) {
  const stream = isTerminal(descriptor)
    ? new (require("tty").WriteStream)(descriptor)
    : new (require("internal/streams/writable"))(outputOptions(descriptor));
  // The descriptor stays open, and so the stream stays usable.
  stream._destroy = function (error, done) {
    done(error);
    require("internal/loop").nextTick(() => this._undestroy());
  };
  require("internal/console").useProcessStreams();
  return Object.assign(stream, { fd: descriptor, _isStdio: true });
}

function newInput() {
  const stream = isTerminal(0) ? new (require("tty").ReadStream)(0) : new (require("stream").Readable)(inputOptions(0));
  return Object.assign(stream, { fd: 0, ref: () => stream, unref: () => stream.pause() });
}

module.exports = { inputOptions, newInput, newOutput, outputOptions };
