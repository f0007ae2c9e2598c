// process.emitWarning
"use strict";

const process = require("process");

function print(warning) {
  if (binding("shell").hidesWarnings || process.env.NODE_NO_WARNINGS === "1") return;
  const code = warning.code ? `[${warning.code}] ` : "";
  const detail = typeof warning.detail === "string" ? "\n" + warning.detail : "";
  require("console").error(`(node:${process.pid}) ${code}${warning.name}: ${warning.message}${detail}`);
}

function emitWarning(given, typeOrOptions, givenCode) {
  const { type, code, detail } = typeof typeOrOptions === "object" && typeOrOptions !== null
    ? typeOrOptions
    : { type: typeOrOptions, code: givenCode, detail: undefined };
  let warning = given;
  if (typeof given === "string") {
    warning = Object.assign(new Error(given), { name: typeof type === "string" && type ? type : "Warning" });
    if (typeof code === "string") warning.code = code;
    if (typeof detail === "string") warning.detail = detail;
  } else if (!(given instanceof Error)) {
    throw require("internal/errors").invalidType("warning", "of type string or an instance of Error", given);
  }
  if (warning.name === "DeprecationWarning" && process.noDeprecation) return;
  process.nextTick(() => {
    if (warning.name === "DeprecationWarning" && process.throwDeprecation) throw warning;
    print(warning);
    process.emit("warning", warning);
  });
}

module.exports = { emitWarning };
