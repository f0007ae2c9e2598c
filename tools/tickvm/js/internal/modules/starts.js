// The ways to start other than a CommonJS file. main.js says what a plan is.
"use strict";

const { Module, directoryOf, makeRequire } = require("internal/modules/cjs");

function planModule(source, filename) {
  const url = require("internal/file_url").hrefOfPath(filename);
  require("internal/modules/import").setMainUrl(url);
  return { url };
}

// For JSON and TypeScript, and when a preloaded file may have hooked the loader.
function planThroughLoader(source, filename, format) {
  if (format === undefined && !require("internal/modules/require").isCommonJs(filename, source)) {
    return planModule(source, filename);
  }
  Module._load(filename, null, true);
  return {};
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

module.exports = { findMain, planModule, planText, planThroughLoader, preload, prepareScript };
