// DOMException
"use strict";

const { defineHidden } = require("internal/define");

const CODES = {
  IndexSizeError: 1, InvalidCharacterError: 5, NotFoundError: 8, NotSupportedError: 9, InvalidStateError: 11, SyntaxError: 12,
  InvalidAccessError: 15, TypeMismatchError: 17, SecurityError: 18, NetworkError: 19, AbortError: 20, QuotaExceededError: 22,
  TimeoutError: 23, DataCloneError: 25,
};

class DOMException extends Error {
  constructor(message = "", options = undefined) {
    super(`${message}`, options);
    defineHidden(this, "name", `${(typeof options === "object" ? options?.name : options) ?? "Error"}`);
    Error.captureStackTrace(this, new.target);
  }

  get code() {
    return CODES[this.name] ?? 0;
  }
}
defineHidden(DOMException.prototype, Symbol.toStringTag, "DOMException");

module.exports = { DOMException };
