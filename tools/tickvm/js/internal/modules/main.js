// Decides what the main script is. Every run loads this file and cjs.js, so both stay short.
"use strict";

const { Module, compileFile, makeRequire, formatOf, directoryOf } = require("internal/modules/cjs");

// Each function gives a plan that the command carries out, so that no frame of this library lies
// under the script's own: {body, module, require} for CommonJS, {source, url} for an ES module,
// and {} if all is done.

function planModule(source, filename, declaredUrl) {
  const url = declaredUrl ?? require("internal/file_url").hrefOfPath(filename);
  require("internal/modules/import").setMainUrl(url);
  return { source, url };
}

function compileMain(source, filename, format) {
  try {
    return compileFile(source, filename, format);
  } catch (error) {
    // Its stack would hold only this library's frames.
    error.stack = String(error);
    throw error;
  }
}

function planFile(source, filename, isModule) {
  if (isModule) return planModule(source, filename);
  const format = formatOf(filename);
  if (format === "module") return planModule(source, filename);
  // A file that was preloaded may have hooked the loader.
  if (format === "json" || format === "typescript" || Module._preloaded) {
    if (format === undefined && compileMain(source, filename) === undefined) return planModule(source, filename);
    Module._load(filename, null, true);
    return {};
  }
  const body = compileMain(source, filename, format);
  if (body === undefined) return planModule(source, filename);
  const main = Module._newMain(filename);
  return { body, module: main, require: makeRequire(main) };
}

// For code that runs as a classic script. `filename` is made up if the code has no file.
function moduleFor(id, filename) {
  const scope = new Module(id);
  scope.filename = filename;
  scope.paths = Module._nodeModulePaths(directoryOf(filename));
  return scope;
}

// For --script.
function prepareScript(filename) {
  const require = makeRequire(moduleFor(".", filename));
  Object.assign(globalThis, { require, __filename: filename, __dirname: directoryOf(filename) });
}

// For -e, -p and standard input. Without a plan, the code is a classic script.
function planText(source, filename, name, isModule) {
  if (name === "[eval]") require("internal/modules/builtins").exposeAsGlobals();
  if (isModule || require("internal/modules/syntax").isModuleRatherThanScript(source)) {
    return planModule(source, filename);
  }
  const scope = moduleFor(name, filename);
  Object.assign(globalThis, {
    module: scope, exports: scope.exports, require: makeRequire(scope), __filename: name, __dirname: ".",
  });
  return undefined;
}

// Finds the file that `tickvm app` or `tickvm directory` stands for.
const findMain = (path) => Module._findPath(path, [""]) || undefined;

function preload(directory, requests) {
  const scope = moduleFor("internal/preload", directory + "/[preload]");
  for (const request of requests) scope.require(request);
  Module._preloaded = true;
}

module.exports = { findMain, planFile, planText, preload, prepareScript };
