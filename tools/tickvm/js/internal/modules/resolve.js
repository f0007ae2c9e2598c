// Finds the URL that an `import` means.
"use strict";

const native = binding("modules");
const { isBuiltin } = require("internal/modules/builtins");
const { directoryOf, packageAt, scopeOf } = require("internal/modules/packages");
const { fileURLToPath, hrefOfPath } = require("internal/file_url");
const { URL } = require("internal/web/url");

const fail = (Type, code, message, properties) => require("internal/errors").codedError(Type, code, message, properties);
const packageMaps = () => require("internal/modules/exports");

const hrefOfTarget = (target) =>
  typeof target === "string" ? target : new URL(target.relative, hrefOfPath(target.directory + "/package.json")).href;

function mainOf(directory, main, importer) {
  const endings = [".js", ".json", ".node"];
  const indexes = endings.map((ending) => "/index" + ending);
  const candidates = main === undefined ? [] : ["", ...endings, ...indexes].map((ending) => `/${main}${ending}`);
  const found = [...candidates, ...indexes].find((candidate) => native.isFile(directory + candidate));
  if (found) return hrefOfPath(directory + found);
  throw fail(Error, "ERR_MODULE_NOT_FOUND", `Cannot find package '${directory}/${main ?? "index.js"}' imported from ${importer}`);
}

function resolvePackage(specifier, importer, conditions) {
  if (isBuiltin(specifier)) return "node:" + specifier;
  const { resolveExport, splitSpecifier } = packageMaps();
  const [name, subpath] = splitSpecifier(specifier);
  if (/^\.|[%\\]|^@[^/]*$/.test(name)) {
    throw fail(TypeError, "ERR_INVALID_MODULE_SPECIFIER",
      `Invalid module "${specifier}" is not a valid package name imported from ${importer}`);
  }
  const exported = (scope) => hrefOfTarget(resolveExport(scope, subpath, { conditions, importer }));
  const own = scopeOf(importer);
  if (own?.name === name && own.exports !== undefined) return exported(own);
  for (let parent = importer; parent !== "/"; ) {
    parent = directoryOf(parent);
    const directory = `${parent === "/" ? "" : parent}/node_modules/${name}`;
    if (!native.isDirectory(directory)) continue;
    const scope = packageAt(directory);
    if (scope?.exports !== undefined) return exported(scope);
    return subpath === "." ? mainOf(directory, scope?.main, importer) : hrefOfTarget({ directory, relative: subpath });
  }
  throw fail(Error, "ERR_MODULE_NOT_FOUND", `Cannot find package '${name}' imported from ${importer}`);
}

function locate(specifier, parentUrl) {
  const isPath = /^(\/|\.\.?(\/|$))/.test(specifier);
  const url = isPath ? URL.parse(specifier, parentUrl) : URL.parse(specifier);
  if (url) return url.href;
  if (isBuiltin(specifier)) return "node:" + specifier;
  if (isPath || !parentUrl.startsWith("file:")) {
    throw fail(TypeError, "ERR_UNSUPPORTED_RESOLVE_REQUEST",
      `Failed to resolve module specifier "${specifier}" from "${parentUrl}": Invalid relative URL or base scheme is not hierarchical.`);
  }
  const importer = fileURLToPath(parentUrl);
  const { IMPORT: conditions, resolveImport } = packageMaps();
  if (specifier[0] !== "#") return resolvePackage(specifier, importer, conditions);
  const lookup = { conditions, resolvePackage: (name, scope) => resolvePackage(name, scope.path, conditions) };
  return hrefOfTarget(resolveImport(specifier, importer, lookup));
}

// From a file's URL as it was asked for to its URL without symbolic links.
const realUrls = new Map();

// An error for a file that is not there has the file's `url`.
function resolve(specifier, parentUrl) {
  const href = locate(specifier, parentUrl);
  if (!href.startsWith("file:")) return href;
  if (realUrls.has(href)) return realUrls.get(href);
  const url = new URL(href);
  const from = () => `imported from ${parentUrl.startsWith("file:") ? fileURLToPath(parentUrl) : parentUrl}`;
  if (/%2f|%5c/i.test(url.pathname)) {
    throw fail(TypeError, "ERR_INVALID_MODULE_SPECIFIER",
      `Invalid module "${url.pathname}" must not include encoded "/" or "\\" characters ${from()}`);
  }
  const path = fileURLToPath(url);
  if (!native.isFile(path)) {
    throw native.isDirectory(path)
      ? fail(Error, "ERR_UNSUPPORTED_DIR_IMPORT", `Directory import '${path}' is not supported resolving ES modules ${from()}`, { url: href })
      : fail(Error, "ERR_MODULE_NOT_FOUND", `Cannot find module '${path}' ${from()}`, { url: href });
  }
  realUrls.set(href, hrefOfPath(native.realPath(path)) + url.search + url.hash);
  return realUrls.get(href);
}

module.exports = { hrefOfTarget, resolve, resolvePackage };
