// What `require` does, from a request to a module's exports.
"use strict";

const native = binding("modules");
const { Module, compileFile, directoryOf, formatOf, makeRequire } = require("internal/modules/cjs");
const { isBuiltin, loadBuiltin } = require("internal/modules/builtins");
const { scopeOf } = require("internal/modules/packages");
const errors = () => require("internal/errors");
const search = () => require("internal/modules/search");

function checkRequest(request) {
  if (typeof request !== "string") throw errors().invalidType("id", "of type string", request);
  if (request === "") throw errors().invalidValue("id", request, "must be a non-empty string");
  return request;
}

const globalPaths = [];
function readGlobalPaths() {
  const home = native.environmentVariable("HOME");
  const listed = (native.environmentVariable("NODE_PATH") ?? "").split(":").filter(Boolean);
  globalPaths.splice(0, Infinity, ...listed, ...(home ? [home + "/.node_modules", home + "/.node_libraries"] : []));
}
readGlobalPaths();

function lookupPaths(request, parent) {
  if (isBuiltin(request)) return null;
  if (!search().isRelative(request)) return [...(parent?.paths ?? []), ...globalPaths];
  return [parent?.filename ? directoryOf(parent.filename) : "."];
}

// A package can ask for its own "imports", and for itself by name.
function findInOwnPackage(request, importer) {
  const scope = scopeOf(importer);
  if (request[0] === "#" && scope?.imports) {
    const { REQUIRE, resolveImport } = require("internal/modules/exports");
    const resolvePackage = (specifier) => require("internal/modules/resolve").resolvePackage(specifier, scope.path, REQUIRE);
    try {
      return search().fileOfTarget(resolveImport(request, importer, { conditions: REQUIRE, resolvePackage }), scope);
    } catch (error) {
      throw error.code === "ERR_MODULE_NOT_FOUND" ? search().notFound(`Cannot find module '${request}'`) : error;
    }
  }
  const isOwnName = scope?.exports !== undefined && (request + "/").startsWith(scope.name + "/");
  return isOwnName && search().exportedFile(scope, "." + request.slice(scope.name.length), importer);
}

function directoriesToSearch(request, parent, given) {
  if (given === undefined) return Module._resolveLookupPaths(request, parent);
  if (!Array.isArray(given)) throw errors().invalidValue("options.paths", given);
  if (search().isRelative(request)) return given;
  return [...new Set(given.flatMap((path) => [...Module._nodeModulePaths(path), ...globalPaths]))];
}

function resolveFilename(request, parent, options) {
  if (isBuiltin(request)) return request;
  const directories = directoriesToSearch(request, parent, options?.paths);
  const found = (parent?.filename && findInOwnPackage(request, parent.filename)) || Module._findPath(request, directories);
  if (found) return found;
  const requireStack = [];
  for (let asker = parent; asker; asker = asker.parent) requireStack.push(asker.filename ?? asker.id);
  const askers = requireStack.length > 0 ? "\nRequire stack:\n- " + requireStack.join("\n- ") : "";
  throw search().notFound(`Cannot find module '${request}'${askers}`, { requireStack });
}

// From a directory and a request to a file, for the many modules that ask for the same one.
const resolved = new Map();

function load(request, parent, isMain) {
  if (request.startsWith("node:")) return loadBuiltin(request);
  const key = `${parent?.filename ? directoryOf(parent.filename) : ""}\0${request}`;
  let filename = resolved.get(key);
  if (filename === undefined || Module._cache[filename] === undefined) {
    filename = Module._resolveFilename(request, parent, isMain);
    resolved.set(key, filename);
  }
  const cached = Module._cache[filename];
  if (cached !== undefined) {
    if (parent?.children && !parent.children.includes(cached)) parent.children.push(cached);
    return cached.exports;
  }
  if (isBuiltin(filename)) return loadBuiltin(filename);

  // It enters the cache at once, so that a cycle sees the exports so far.
  const loading = isMain ? Module._newMain(filename) : (Module._cache[filename] = new Module(filename, parent));
  try {
    loading.load(filename);
  } catch (error) {
    delete Module._cache[filename];
    if (parent?.children?.includes(loading)) parent.children.splice(parent.children.indexOf(loading), 1);
    throw error;
  }
  return loading.exports;
}

// The longest ending that has a loader.
function registeredExtensionOf(filename) {
  const name = filename.slice(filename.lastIndexOf("/") + 1);
  for (let dot = name.indexOf(".", 1); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    if (Module._extensions[name.slice(dot)]) return name.slice(dot);
  }
  return ".js";
}

// The second try gives the error that says why a file cannot be read.
const readSource = (filename) => native.readText(filename) ?? require("fs").readFileSync(filename, "utf8");

// Files that `import` compiled to learn that they are CommonJS, and that have not run yet.
const compiled = new Map();

function isCommonJs(filename, source) {
  const body = compileFile(source, filename);
  if (body !== undefined) compiled.set(filename, { source, body });
  return body !== undefined;
}

function takeCompiled(filename, source) {
  const entry = compiled.get(filename);
  compiled.delete(filename);
  return entry?.source === source ? entry.body : undefined;
}

function loadInto(target, filename) {
  target.filename = filename;
  target.paths = Module._nodeModulePaths(directoryOf(filename));
  Module._extensions[registeredExtensionOf(filename)](target, filename);
  target.loaded = true;
}

function run(target, source, filename, format) {
  const body = format === "module" ? undefined : takeCompiled(filename, source) ?? compileFile(source, filename, format);
  if (body === undefined) return require("internal/modules/import").requireModule(target, filename, source);
  return body.call(target.exports, target.exports, makeRequire(target), target, filename, directoryOf(filename));
}

function loadScript(target, filename) {
  const format = formatOf(filename);
  // A hook that compiles TypeScript replaces `_compile`, and then calls this.
  if (format === "typescript" && target._compile === Module.prototype._compile) refuseTypeScript(filename);
  target._compile(readSource(filename), filename, format === "typescript" ? undefined : format);
}

function parseJson(text, name) {
  try {
    return JSON.parse(text[0] === "\ufeff" ? text.slice(1) : text);
  } catch (error) {
    error.message = `${name}: ${error.message}`;
    error.stack = error.stack.replace(": ", () => `: ${name}: `);
    throw error;
  }
}

function loadJson(target, filename) {
  target.exports = parseJson(readSource(filename), filename);
}

function refuseAddon(filename) {
  throw errors().codedError(Error, "ERR_DLOPEN_DISABLED", `Cannot load ${filename}: tickvm has no native addons`);
}

function refuseTypeScript(filename) {
  throw errors().codedError(Error, "ERR_NO_TYPESCRIPT", `Cannot load ${filename}: compile TypeScript to JavaScript first`);
}

module.exports = {
  checkRequest, globalPaths, isCommonJs, load, loadInto, loadJson, loadScript, lookupPaths, parseJson, readGlobalPaths, readSource,
  refuseAddon, refuseTypeScript, resolveFilename, run,
};
