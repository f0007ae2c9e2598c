// structuredClone
"use strict";

const TypedArray = Object.getPrototypeOf(Uint8Array);
const ERROR_NAMES = ["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

function refuse(what) {
  throw new (require("internal/web/dom_exception").DOMException)(`${what} could not be cloned.`, "DataCloneError");
}

const defineData = (object, key, value, enumerable) =>
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

// An object of the same built-in kind, with none of the values that may lead back to the original.
function emptyCopyOf(object, clone) {
  if (Array.isArray(object)) return new Array(object.length);
  if (object instanceof Map) return new Map();
  if (object instanceof Set) return new Set();
  if (object instanceof Date) return new Date(object);
  if (object instanceof RegExp) return new RegExp(object);
  if (object instanceof ArrayBuffer) return object.slice();
  if (object instanceof DataView) return new DataView(clone(object.buffer), object.byteOffset, object.byteLength);
  if (object instanceof TypedArray) {
    return new globalThis[object[Symbol.toStringTag]](clone(object.buffer), object.byteOffset, object.length);
  }
  if (object instanceof Error) {
    const type = ERROR_NAMES.includes(object.name) ? globalThis[object.name] : Error;
    return defineData(new type(object.message), "stack", object.stack, false);
  }
  if ([Boolean, Number, String, BigInt].some((type) => object instanceof type)) return Object(object.valueOf());
  if ([Symbol, WeakMap, WeakSet, WeakRef, Promise].some((type) => object instanceof type)) {
    refuse(`#<${object[Symbol.toStringTag]}>`);
  }
  return {};
}

function fillCopy(copy, object, clone) {
  if (copy instanceof Map) {
    for (const [key, value] of [...object]) copy.set(clone(key), clone(value));
  } else if (copy instanceof Set) {
    for (const value of [...object]) copy.add(clone(value));
  } else if (copy instanceof Error) {
    if (Object.hasOwn(object, "cause")) defineData(copy, "cause", clone(object.cause), false);
  } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const key of Object.keys(object)) {
      if (key in copy) defineData(copy, key, clone(object[key]), true);
      else copy[key] = clone(object[key]);
    }
  }
}

function structuredClone(root, options) {
  const copies = new Map();
  const transferred = [...(options?.transfer ?? [])];
  const clone = (value) => {
    if (typeof value === "function" || typeof value === "symbol") refuse(String(value));
    if (typeof value !== "object" || value === null) return value;
    // A port is moved and not copied.
    if (transferred.includes(value) && !(value instanceof ArrayBuffer)) return value;
    if (!copies.has(value)) copies.set(value, emptyCopyOf(value, clone));
    return copies.get(value);
  };
  const result = clone(root);
  // The loop also reaches the entries that it adds, so depth takes no stack.
  for (const [object, copy] of copies) fillCopy(copy, object, clone);
  for (const item of transferred) if (item instanceof ArrayBuffer) item.transfer(0);
  return result;
}

module.exports = { structuredClone };
