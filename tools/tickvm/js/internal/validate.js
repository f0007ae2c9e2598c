// Checks of arguments, which throw as Node's do. Each gives back the value that it checked.
"use strict";

const errors = () => require("internal/errors");

function checkType(type) {
  return (value, name) => {
    if (typeof value !== type) throw errors().invalidType(name, `of type ${type}`, value);
    return value;
  };
}

const checkNumber = checkType("number");

function checkObject(value, name) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw errors().invalidType(name, "of type object", value);
  }
  return value;
}

function checkInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(checkNumber(value, name))) throw errors().outOfRange(name, "an integer", value);
  if (value < min || value > max) throw errors().outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

// These two give a Uint8Array in place of any other view.
const bytesOf = (view) => (view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

function checkView(value, name) {
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  throw errors().invalidType(name, "an instance of Buffer, TypedArray, or DataView", value);
}

function checkStringOrView(value, name) {
  if (typeof value === "string") return value;
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  throw errors().invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", value);
}

// It may be left out.
function checkSignal(signal, name = "options.signal") {
  if (signal === undefined || (typeof signal === "object" && signal !== null && "aborted" in signal)) return signal;
  throw errors().invalidType(name, "an instance of AbortSignal", signal);
}

module.exports = {
  checkBoolean: checkType("boolean"), checkFunction: checkType("function"), checkString: checkType("string"),
  checkInteger, checkNumber, checkObject, checkSignal, checkStringOrView, checkView,
};
