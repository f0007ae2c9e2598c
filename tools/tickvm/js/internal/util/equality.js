// Deep equality, as node:assert has it.
"use strict";

const { kindOf, skipProxies } = binding("types");

const isObject = (value) => typeof value === "object" && value !== null;
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const bytesOf = (view) => (view instanceof ArrayBuffer ? new Uint8Array(view) : new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

function isDeepEqual(first, second, isStrict) {
  // The pairs that are being compared. Meeting one again means that both have the same cycle.
  const open = new Map();
  const keysOf = (object) => (isStrict ? Reflect.ownKeys(object).filter((key) => isEnumerable(object, key)) : Object.keys(object));

  function sameEntries(a, b) {
    const unmatched = new Map(b.entries());
    const matches = ([key, value]) => {
      if (unmatched.has(key) && same(value, unmatched.get(key))) return unmatched.delete(key);
      for (const [other, held] of unmatched) if (same(key, other) && same(value, held)) return unmatched.delete(other);
      return false;
    };
    return a.size === b.size && [...a.entries()].every(matches);
  }

  function sameContents(a, b, kind) {
    switch (kind) {
      case "Array":
        return a.length === b.length;
      case "Date": case "Number": case "String": case "Boolean": case "BigInt": case "Symbol":
        return Object.is(a.valueOf(), b.valueOf());
      case "RegExp":
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case "Error":
        return ["name", "message", "cause", "errors"].every((key) => key in a === key in b && same(a[key], b[key]));
      case "ArrayBuffer": case "DataView": case "TypedArray":
        return binding("bytes").compare(bytesOf(a), bytesOf(b)) === 0;
      case "Map": case "Set":
        return sameEntries(a, b);
      default:
        return !["WeakMap", "WeakSet", "Promise"].includes(kind);
    }
  }

  function same(a, b) {
    if (Object.is(a, b)) return true;
    // eslint-disable-next-line eqeqeq
    if (!isObject(a) || !isObject(b)) return !isStrict && !isObject(a) && !isObject(b) && a == b;
    const kind = kindOf(skipProxies(a));
    if (kind !== kindOf(skipProxies(b)) || a[Symbol.toStringTag] !== b[Symbol.toStringTag]) return false;
    if (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (open.get(a)?.includes(b)) return true;
    open.set(a, [...(open.get(a) ?? []), b]);
    const keys = kind === "TypedArray" ? [] : keysOf(a);
    const isEqual = sameContents(a, b, kind) && (kind === "TypedArray" || keys.length === keysOf(b).length) &&
      keys.every((key) => isEnumerable(b, key) && same(a[key], b[key]));
    open.get(a).pop();
    return isEqual;
  }

  return same(first, second);
}

module.exports = { isDeepEqual };
