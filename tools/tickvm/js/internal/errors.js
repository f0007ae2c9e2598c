// Errors that carry Node's `code`.
"use strict";

const hidden = (value) => ({ value, writable: true, configurable: true });

function toStringWithCode() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** @returns {any} An error whose stack begins like "TypeError [ERR_X]: message". */
function codedError(Type, code, message, properties) {
  const error = new Type(message);
  Object.defineProperty(error, "name", hidden(`${error.name} [${code}]`));
  Error.captureStackTrace(error, codedError);
  // The first line is fixed when the stack is first read.
  void error.stack;
  delete error.name;
  Object.defineProperty(error, "toString", hidden(toStringWithCode));
  return Object.assign(error, { code }, properties);
}

/** @returns {any} An error whose stack does not show its code. */
const plainError = (Type, code, message, properties) => Object.assign(new Type(message), { code }, properties);

const show = (value, options) => require("internal/util/inspect").inspect(value, options);

function describeType(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : show(value, { depth: -1 });
  }
  const isLong = typeof value === "string" && value.length > 28;
  return `type ${typeof value} (${show(isLong ? value.slice(0, 25) + "..." : value)})`;
}

const roleOf = (name) => (name.includes(".") ? "property" : "argument");

// `expected` completes "must be", as in "of type string".
function invalidType(name, expected, value) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${expected}. Received ${describeType(value)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

function invalidValue(name, value, reason = "is invalid") {
  const text = show(value);
  const received = text.length > 128 ? text.slice(0, 128) + "..." : text;
  return codedError(TypeError, "ERR_INVALID_ARG_VALUE", `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`);
}

function outOfRange(name, range, value) {
  const isLarge = (Number.isInteger(value) || typeof value === "bigint") && Math.abs(Number(value)) > 2 ** 32;
  const received = isLarge ? show(value, { numericSeparator: true }) : show(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

function missingArguments(...names) {
  const list = names.map((name) => `"${name}"`).join(" and ");
  return codedError(TypeError, "ERR_MISSING_ARGS", `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`);
}

const unknownEncoding = (name) => codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
const illegalConstructor = () => codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
const notImplemented = (method) =>
  codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method} method is not implemented`);

// For what Node has and this command lacks.
const unavailable = (name) =>
  codedError(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${name} is not available in tickvm`);

class AbortError extends Error {
  constructor(signal) {
    super("The operation was aborted", signal && { cause: signal.reason });
    this.code = "ABORT_ERR";
    this.name = "AbortError";
  }
}

module.exports = {
  AbortError, codedError, describeType, illegalConstructor, invalidType, invalidValue, missingArguments,
  notImplemented, outOfRange, plainError, unavailable, unknownEncoding,
};
