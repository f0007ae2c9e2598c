// Turns signals into events of `process`.
"use strict";

const native = binding("loop");
const { signals } = require("internal/os_constants");

function numberOf(signal) {
  if (typeof signal === "number") return signal;
  if (signals[signal] !== undefined) return signals[signal];
  throw require("internal/errors").codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
}

function watch(name, isWanted) {
  // SIGURG is the profiler's.
  if (signals[name] === undefined || name === "SIGURG") return;
  const result = native.watchSignal(signals[name], isWanted);
  if (result < 0) require("internal/system_errors").throwSystemError(result, "uv_signal_start");
}

require("internal/loop").setSignalHandler((number) => {
  for (const name of Object.keys(signals)) {
    if (signals[name] === number) require("process").emit(name, name, number);
  }
});

module.exports = { numberOf, watch };
