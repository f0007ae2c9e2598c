// node:assert. A message that is generated shows both values whole, where Node's shows a diff.
"use strict";

const { defineAbsent } = require("internal/define");
const isDeepEqual = (a, b, isStrict) => require("internal/util/equality").isDeepEqual(a, b, isStrict);
const show = (value) => require("internal/util/inspect").inspect(value, { depth: 1000, sorted: true, compact: false });

const both = (heading, sign) => (actual, expected) => `${heading}:\n\n${show(actual)} ${sign} ${show(expected)}\n`;
const one = (heading) => (actual) => `${heading}:${show(actual).length > 5 ? "\n\n" : " "}${show(actual)}`;
const MESSAGES = {
  strictEqual: both("Expected values to be strictly equal", "!=="),
  deepStrictEqual: both("Expected values to be strictly deep-equal", "!=="),
  deepEqual: both("Expected values to be loosely deep-equal", "!="),
  notStrictEqual: one('Expected "actual" to be strictly unequal to'),
  notDeepStrictEqual: one('Expected "actual" not to be strictly deep-equal to'),
  notDeepEqual: one('Expected "actual" not to be loosely deep-equal to'),
  match: (text, pattern) => `The input did not match the regular expression ${pattern}. Input:\n\n${show(text)}\n`,
  doesNotMatch: (text, pattern) => `The input was expected to not match the regular expression ${pattern}. Input:\n\n${show(text)}\n`,
};

class AssertionError extends Error {
  constructor({ message, actual, expected, operator }) {
    super(String(message ?? MESSAGES[operator]?.(actual, expected) ?? `${show(actual)} ${operator} ${show(expected)}`));
    Object.defineProperty(this, "name", { value: "AssertionError [ERR_ASSERTION]", writable: true, configurable: true });
    Error.captureStackTrace(this, raise);
    void this.stack;
    Object.assign(this, { name: "AssertionError", generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator });
  }

  toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }
}

// `fallback` is a generated message that the operator alone would not give.
function raise(actual, expected, operator, message, fallback) {
  if (message instanceof Error) throw message;
  throw Object.assign(new AssertionError({ actual, expected, operator, message: message ?? fallback }), { generatedMessage: !message });
}

function ok(value, message) {
  if (!value) raise(value, true, "==", message, "The expression evaluated to a falsy value");
}

// eslint-disable-next-line eqeqeq
const isLooselyEqual = (a, b) => a == b || Object.is(a, b);
const comparison = (operator, test, outcome) => (actual, expected, message) => {
  if (test(actual, expected) !== outcome) raise(actual, expected, operator, message);
};

function isExpected(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected.call({}, error) === true;
  }
  return [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])].every((key) =>
    (expected[key] instanceof RegExp && typeof error?.[key] === "string" ? expected[key].test(error[key]) : isDeepEqual(error?.[key], expected[key], true)));
}

// Each gives [] or [error].
function failureOf(work) {
  require("internal/validate").checkFunction(work, "fn");
  try {
    work();
    return [];
  } catch (error) {
    return [error];
  }
}
const rejectionOf = (work) => (typeof work === "function" ? work() : work).then(() => [], (error) => [error]);

function wantFailure(operator, noun, failure, expected, message) {
  if (typeof expected === "string") return wantFailure(operator, noun, failure, undefined, expected);
  if (failure.length === 0) raise(undefined, expected, operator, `Missing expected ${noun}${expected?.name ? ` (${expected.name})` : ""}${message ? `: ${message}` : "."}`);
  if (expected && !isExpected(failure[0], expected)) raise(failure[0], expected, operator, message, `The error ${show(failure[0])} does not match ${show(expected)}`);
}

function refuseFailure(operator, noun, failure, expected, message) {
  if (typeof expected === "string") return refuseFailure(operator, noun, failure, undefined, expected);
  if (failure.length === 0) return undefined;
  if (expected && !isExpected(failure[0], expected)) throw failure[0];
  return raise(failure[0], expected, operator, `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${failure[0]?.message}"`);
}

const members = {
  AssertionError, ok,
  fail: (message) => raise(undefined, undefined, "fail", message, "Failed"),
  equal: comparison("==", isLooselyEqual, true),
  notEqual: comparison("!=", isLooselyEqual, false),
  strictEqual: comparison("strictEqual", Object.is, true),
  notStrictEqual: comparison("notStrictEqual", Object.is, false),
  deepEqual: comparison("deepEqual", (a, b) => isDeepEqual(a, b, false), true),
  notDeepEqual: comparison("notDeepEqual", (a, b) => isDeepEqual(a, b, false), false),
  deepStrictEqual: comparison("deepStrictEqual", (a, b) => isDeepEqual(a, b, true), true),
  notDeepStrictEqual: comparison("notDeepStrictEqual", (a, b) => isDeepEqual(a, b, true), false),
  match: comparison("match", (text, pattern) => typeof text === "string" && pattern.test(text), true),
  doesNotMatch: comparison("doesNotMatch", (text, pattern) => typeof text !== "string" || pattern.test(text), false),
  throws: (work, expected, message) => wantFailure("throws", "exception", failureOf(work), expected, message),
  doesNotThrow: (work, expected, message) => refuseFailure("doesNotThrow", "exception", failureOf(work), expected, message),
  rejects: async (work, expected, message) => wantFailure("rejects", "rejection", await rejectionOf(work), expected, message),
  doesNotReject: async (work, expected, message) => refuseFailure("doesNotReject", "rejection", await rejectionOf(work), expected, message),
  ifError(value) {
    if (value !== null && value !== undefined) raise(value, null, "ifError", `ifError got unwanted exception: ${value.message ?? show(value)}`);
  },
};
defineAbsent(members, "assert", "partialDeepStrictEqual");

const strict = Object.assign((value, message) => ok(value, message), members, {
  equal: members.strictEqual, notEqual: members.notStrictEqual, deepEqual: members.deepStrictEqual, notDeepEqual: members.notDeepStrictEqual,
});
Object.assign(strict, { strict });

module.exports = Object.assign(ok, members, { strict });
