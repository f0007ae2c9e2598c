// node:util
"use strict";

const { PROMISIFY, defineAbsent, defineHidden, defineLazily } = require("internal/define");
const { checkFunction, checkString } = require("internal/validate");
const errors = () => require("internal/errors");

function promisify(original) {
  if (checkFunction(original, "original")[PROMISIFY]) return original[PROMISIFY];
  function promisified(...args) {
    return new Promise((resolve, reject) => void original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value))));
  }
  Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
  return defineHidden(promisified, PROMISIFY, promisified);
}
promisify.custom = PROMISIFY;

function callbackify(original) {
  checkFunction(original, "original");
  const { nextTick } = require("internal/loop");
  const toError = (reason) => reason || errors().codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason });
  return function (...args) {
    const callback = checkFunction(args.pop(), "last argument").bind(this);
    original.apply(this, args).then((value) => nextTick(callback, null, value), (reason) => nextTick(callback, toError(reason)));
  };
}

function deprecate(original, message, code) {
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned) require("process").emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

function debuglog(section) {
  const process = require("process");
  const name = section.toUpperCase();
  const matches = (pattern) => new RegExp(`^${pattern.split("*").map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`, "i").test(name);
  const enabled = (process.env.NODE_DEBUG ?? "").split(",").some(matches);
  const log = (...values) => void (enabled && require("console").error("%s %s: %s", name, process.pid, util.format(...values)));
  return Object.assign(log, { enabled });
}

function getCallSites(count) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: [] };
  try {
    Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: typeof count === "number" ? count : 10 });
    Error.captureStackTrace(holder, getCallSites);
    return holder.stack.map((site) => ({
      functionName: site.getFunctionName() ?? "", scriptName: site.getFileName() ?? "",
      lineNumber: site.getLineNumber(), columnNumber: site.getColumnNumber(),
    }));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function inherits(constructor, parent) {
  if (parent?.prototype === undefined) throw errors().invalidType("superCtor", "of type function", parent);
  defineHidden(checkFunction(constructor, "ctor"), "super_", parent);
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

function styleText(format, text, { validateStream = true, stream = require("process").stdout } = {}) {
  const styles = [format].flat().filter((name) => name !== "none").map((name) => {
    if (!util.inspect.colors[name]) throw errors().invalidValue("format", name, "must be the name of a style");
    return util.inspect.colors[name];
  });
  checkString(text, "text");
  if (validateStream && !require("internal/colors").hasColors(stream)) return text;
  return styles.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text);
}

// eslint-disable-next-line no-control-regex
const TERMINAL_CODE = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[()#;?]*[\d;:]*[\dA-PR-TZcf-nq-uy=><~]/g;

const util = {
  callbackify, debuglog, debug: debuglog, deprecate, getCallSites, inherits, promisify, styleText,
  isArray: Array.isArray,
  _extend: (target, source) => Object.assign(target, source),
  isDeepStrictEqual: (first, second) => require("internal/util/equality").isDeepEqual(first, second, true),
  stripVTControlCharacters: (text) => checkString(text, "str").replace(TERMINAL_CODE, ""),
  toUSVString: (text) => `${text}`.toWellFormed(),
  getSystemErrorMap: () => new Map(require("internal/system_errors").ERRORS),
  getSystemErrorName: (errno) => require("internal/system_errors").describe(errno)[0],
  getSystemErrorMessage: (errno) => require("internal/system_errors").describe(errno)[1],
};

defineLazily(util, {
  format: () => require("internal/util/format").format,
  formatWithOptions: () => require("internal/util/format").formatWithOptions,
  inspect: () => require("internal/util/inspect").inspect,
  parseArgs: () => require("internal/util/parse_args").parseArgs,
  types: () => require("util/types"),
  TextDecoder: () => require("internal/web/encoding").TextDecoder,
  TextEncoder: () => require("internal/web/encoding").TextEncoder,
});

module.exports = defineAbsent(util, "util", "aborted diff MIMEParams MIMEType parseEnv");
