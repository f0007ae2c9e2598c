// Decides what the main file is, unless main_script.cc has found it to be plain CommonJS.
"use strict";

const { Module, compileFile, formatOf, makeRequire } = require("internal/modules/cjs");

// The command carries the plan out, so that no frame of this library lies under the script's own.
// It is {body, module, require} for CommonJS, {url} for an ES module, and {} if all is done.
function planFile(source, filename, isModule) {
  const format = isModule ? "module" : formatOf(filename);
  let body;
  if (format !== "module") {
    if (format === "json" || format === "typescript" || Module._preloaded) {
      return require("internal/modules/starts").planThroughLoader(source, filename, format);
    }
    try {
      body = compileFile(source, filename, format);
    } catch (error) {
      // Its stack would hold only this library's frames.
      error.stack = String(error);
      throw error;
    }
  }
  if (body === undefined) return require("internal/modules/starts").planModule(source, filename);
  const main = Module._newMain(filename);
  return { body, module: main, require: makeRequire(main) };
}

module.exports = { planFile };
