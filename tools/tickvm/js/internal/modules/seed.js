// The `module` and `require` of a main file. Each run parses this, so all that can wait is in cjs.js.
"use strict";

const cjs = () => require("internal/modules/cjs").Module;
const loader = () => require("internal/modules/require");

// These become Module's prototype and first members.
const prototype = {};
const state = {
  _cache: Object.create(null),
  _main: undefined,
  _extensions: {
    __proto__: null,
    ".js": (target, filename) => loader().loadScript(target, filename),
    ".json": (target, filename) => loader().loadJson(target, filename),
    ".node": (target, filename) => loader().refuseAddon(filename),
  },
};

// Loading cjs.js replaces each with the real member.
for (const key of ["constructor", "parent", "require", "load", "_compile"]) {
  Object.defineProperty(prototype, key, {
    configurable: true,
    enumerable: key !== "constructor" && key !== "parent",
    get() {
      return Reflect.get(cjs().prototype, key, this);
    },
    set(value) {
      Reflect.set(cjs().prototype, key, value, this);
    },
  });
}

function makeRequire(owner, from) {
  const require = (id) => owner.require(id);
  require.resolve = (id, options) => cjs()._resolveFilename(loader().checkRequest(id), owner, false, options);
  require.resolve.paths = (id) => cjs()._resolveLookupPaths(id, owner);
  require.main = from._main;
  require.extensions = from._extensions;
  require.cache = from._cache;
  return require;
}

function searchPathsOf(directory) {
  const paths = [];
  for (let at = directory; at.length > 1; at = at.slice(0, at.lastIndexOf("/"))) {
    if (!at.endsWith("/node_modules")) paths.push(at + (at.endsWith("/") ? "" : "/") + "node_modules");
  }
  paths.push("/node_modules");
  return paths;
}

function planMain(body, filename, path) {
  const main = { __proto__: prototype, id: ".", path, exports: {}, filename, loaded: false, children: [], paths: searchPathsOf(path) };
  state._main = state._cache[filename] = main;
  return { body, module: main, require: makeRequire(main, state) };
}

module.exports = { makeRequire, planMain, prototype, searchPathsOf, state };
