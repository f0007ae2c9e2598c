// CommonJS: the Module class and `require`. Packages hook its underscored members, so they keep
// Node's names and call each other as Node's do.
"use strict";

const native = binding("modules");
const seed = require("internal/modules/seed");
const { directoryOf, scopeOf } = require("internal/modules/packages");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const FORMATS = {
  __proto__: null, ".mjs": "module", ".cjs": "commonjs", ".json": "json",
  ".ts": "typescript", ".mts": "typescript", ".cts": "typescript",
};
const loader = () => require("internal/modules/require");
const parents = new WeakMap();

function Module(id = "", parent = undefined) {
  this.id = id;
  this.path = directoryOf(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  parents.set(this, parent);
  parent?.children?.push(this);
}

Module.prototype = seed.prototype;
Module._cache = seed.state._cache;
Module._main = seed.state._main;
Module._extensions = seed.state._extensions;
if (Module._main !== undefined) parents.set(Module._main, null);
const defineMember = (key, value) => Object.defineProperty(Module.prototype, key, { value, writable: true });
defineMember("constructor", Module);

Object.defineProperty(Module.prototype, "parent", {
  configurable: true,
  get() {
    return parents.get(this);
  },
  set(parent) {
    parents.set(this, parent);
  },
});

// What the file's name or its package declares it to be. Undefined if only its syntax can tell.
function formatOf(filename) {
  return FORMATS[filename.slice(filename.lastIndexOf("."))] ?? scopeOf(filename)?.type;
}

// Gives the function of a CommonJS file, or undefined if the file turns out to be an ES module.
function compileFile(source, filename, format) {
  try {
    return native.compile(source, filename, PARAMETERS);
  } catch (error) {
    if (format === undefined && require("internal/modules/syntax").isModuleRatherThanCommonJs(source, PARAMETERS)) {
      return undefined;
    }
    throw error;
  }
}

const makeRequire = (owner) => seed.makeRequire(owner, Module);

Module._preloaded = false;
Module._load = (request, parent, isMain) => loader().load(request, parent, isMain);
Module._resolveFilename = (request, parent, isMain, options) => loader().resolveFilename(request, parent, options);
Module._resolveLookupPaths = (request, parent) => loader().lookupPaths(request, parent);
Module._findPath = (request, paths) => require("internal/modules/search").findPath(request, paths);

Module._nodeModulePaths = (from) => seed.searchPathsOf(from[0] === "/" && !from.includes("/.") ? from : require("path").resolve(from));

Module._newMain = (filename) => {
  const main = (Module._main = Module._cache[filename] = new Module(filename, null));
  main.id = ".";
  main.filename = filename;
  main.paths = Module._nodeModulePaths(main.path);
  return main;
};

defineMember("require", function (id) {
  return Module._load(loader().checkRequest(id), this, false);
});

defineMember("load", function (filename) {
  loader().loadInto(this, filename);
});

defineMember("_compile", function (source, filename, format) {
  return loader().run(this, source, filename, format);
});

module.exports = { Module, compileFile, directoryOf, formatOf, makeRequire };
