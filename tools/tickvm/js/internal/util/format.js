// util.format
"use strict";

const { inspect } = require("internal/util/inspect");

// Whether a script, and not the language, says how the object becomes a string.
function hasOwnToString(object) {
  return [Symbol.toPrimitive, "toString"].some((key) =>
    typeof object[key] === "function" && ![Object, Array, Error, Date, RegExp, Number, String, Boolean, Symbol, Uint8Array]
      .some((type) => type.prototype[key] === object[key]));
}

function hasCycle(value, path = []) {
  if (typeof value !== "object" || value === null || typeof value.toJSON === "function") return false;
  return path.includes(value) || Object.values(value).some((member) => hasCycle(member, [...path, value]));
}

const numeric = (convert) => (value) => inspect(typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : convert(value));

const SPECIFIERS = {
  s(value, options) {
    if (typeof value === "object" && value !== null && !hasOwnToString(value)) {
      return inspect(value, { ...options, depth: 0, colors: false });
    }
    return typeof value === "number" || typeof value === "bigint" ? inspect(value) : String(value);
  },
  d: numeric(Number),
  i: numeric(Number.parseInt),
  f: numeric(Number.parseFloat),
  j(value) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (hasCycle(value)) return "[Circular]";
      throw error;
    }
  },
  o: (value, options) => inspect(value, { ...options, showHidden: true, depth: 4 }),
  O: inspect,
  c: () => "",
};

function formatWithOptions(options, ...values) {
  if (typeof values[0] === "string" && values.length > 1) {
    const template = values.shift();
    const filled = template.replace(/%([sdifjoOc%])/g, (specifier, letter) => {
      if (letter === "%") return "%";
      return values.length > 0 ? SPECIFIERS[letter](values.shift(), options) : specifier;
    });
    values.unshift(filled);
  }
  return values.map((value) => (typeof value === "string" ? value : inspect(value, options))).join(" ");
}

module.exports = { format: (...values) => formatWithOptions(undefined, ...values), formatWithOptions };
