// node:module
"use strict";

const { Module, directoryOf, makeRequire } = require("internal/modules/cjs");
const { builtinModules, isBuiltin } = require("internal/modules/builtins");
const { globalPaths, readGlobalPaths } = require("internal/modules/require");
const { defineAbsent, defineHidden, defineLazily } = require("internal/define");

function createRequire(location) {
  const text = String(location);
  if (text[0] !== "/" && !text.startsWith("file:")) {
    const reason = "must be a file URL object, file URL string, or absolute path string";
    throw require("internal/errors").invalidValue("filename", location, reason);
  }
  const path = text[0] === "/" ? text : require("internal/file_url").fileURLToPath(text);
  const owner = new Module(path.endsWith("/") ? path + "noop.js" : path);
  owner.filename = owner.id;
  owner.paths = Module._nodeModulePaths(directoryOf(owner.id));
  return makeRequire(owner);
}

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };
const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

for (const key of ["_main", "_newMain", "_preloaded"]) Object.defineProperty(Module, key, { enumerable: false });
defineHidden(Module, "wrapper", wrapper);
defineHidden(Module, "wrap", (source) => wrapper[0] + source + wrapper[1]);
defineLazily(Module, { _pathCache: () => require("internal/modules/search").foundPaths });
defineAbsent(Module, "module",
  "register registerHooks findPackageJSON stripTypeScriptTypes SourceMap syncBuiltinESMExports setSourceMapsSupport");

module.exports = Object.assign(Module, {
  Module, builtinModules, createRequire, globalPaths, isBuiltin,
  _initPaths: readGlobalPaths,
  runMain: (path = require("process").argv[1]) => void Module._load(path, null, true),
  constants: { compileCacheStatus },
  // There is no cache of compiled code, and stacks are not mapped: Node can give these answers too.
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
  flushCompileCache() {},
  getCompileCacheDir() {},
  findSourceMap() {},
  getSourceMapsSupport: () => ({ enabled: false, nodeModules: false, generatedCode: false }),
});
