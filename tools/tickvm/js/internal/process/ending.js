// The events of `process` that come of errors and of the end of the run. The command calls these
// only if the script has used `process`.
"use strict";

const process = require("process");

// Gives the status to exit with. `fallback` is the status if the script set none.
function emitExit(fallback) {
  if (fallback) process.exitCode ??= fallback;
  if (!process._exiting) {
    process._exiting = true;
    process.emit("exit", process.exitCode ?? 0);
  }
  return process.exitCode ?? 0;
}

// Whether a listener dealt with the error. If none did, the run fails.
function emitUncaught(error, origin) {
  process.emit("uncaughtExceptionMonitor", error, origin);
  if (process.emit("uncaughtException", error, origin)) return true;
  process.exitCode = 1;
  return false;
}

module.exports = {
  emitExit, emitUncaught,
  emitBeforeExit: () => process.emit("beforeExit", process.exitCode ?? 0),
  emitUnhandledRejection: (reason, promise) => process.emit("unhandledRejection", reason, promise),
};
