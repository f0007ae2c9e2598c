// How an error that nothing caught is shown.
"use strict";

const { inspect } = require("internal/util/inspect");

const describeUncaught = (thrown) => (thrown instanceof Error ? "" : "Uncaught ") + inspect(thrown, { depth: 5 });

// A promise that was rejected with something other than an error is reported by one.
function errorOfRejection(reason) {
  if (typeof reason === "object" && reason !== null && "stack" in reason) return reason;
  const shown = typeof reason === "string" ? reason : inspect(reason);
  const message = `A promise that nothing handles was rejected with the reason "${shown}".`;
  return require("internal/errors").plainError(Error, "ERR_UNHANDLED_REJECTION", message);
}

module.exports = { describeUncaught, errorOfRejection };
