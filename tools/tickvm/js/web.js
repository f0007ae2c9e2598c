// The functions behind web_globals.cc. This is a HostScript, with the helper `randomBytes`.
"use strict";

const TypedArray = Object.getPrototypeOf(Uint8Array);
const ERROR_NAMES = ["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

function namedError(name, message) {
  return Object.assign(new Error(message), { name });
}

function refuse(what) {
  throw namedError("DataCloneError", `${what} could not be cloned.`);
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

function structuredClone(root) {
  const copies = new Map();
  const clone = (value) => {
    if (typeof value === "function" || typeof value === "symbol") refuse(String(value));
    if (typeof value !== "object" || value === null) return value;
    if (!copies.has(value)) copies.set(value, emptyCopyOf(value, clone));
    return copies.get(value);
  };
  const result = clone(root);
  // The loop also reaches the entries that it adds, so depth takes no stack.
  for (const [object, copy] of copies) fillCopy(copy, object, clone);
  return result;
}

function getRandomValues(array) {
  if (!(array instanceof TypedArray) || array[Symbol.toStringTag].startsWith("Float")) {
    throw namedError("TypeMismatchError", "The data argument must be an integer-type TypedArray");
  }
  new Uint8Array(array.buffer, array.byteOffset).set(randomBytes(array.byteLength));
  return array;
}

function randomUUID() {
  const bytes = randomBytes(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40; // Version 4.
  bytes[8] = (bytes[8] & 0x3f) | 0x80; // The variant of RFC 9562.
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

return { structuredClone, getRandomValues, randomUUID };
