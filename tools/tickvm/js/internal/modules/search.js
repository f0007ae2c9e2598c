// Finds the file that `require` means, with the endings and index files that it may leave out.
"use strict";

const native = binding("modules");
const resolve = require("path").resolve;
const { Module } = require("internal/modules/cjs");
const { packageAt } = require("internal/modules/packages");
const packageMaps = () => require("internal/modules/exports");

const isRelative = (request) => /^\.\.?(\/|$)/.test(request);
const fileAt = (path) => native.isFile(path) && native.realPath(path);

function fileWithEnding(path) {
  for (const ending of Object.keys(Module._extensions)) {
    const found = fileAt(path + ending);
    if (found) return found;
  }
  return false;
}

const notFound = (message, properties) =>
  require("internal/errors").plainError(Error, "MODULE_NOT_FOUND", message, properties);

function entryOfDirectory(directory, request) {
  const scope = packageAt(directory);
  if (!scope?.main) return fileWithEnding(directory + "/index");
  const main = resolve(directory, scope.main);
  const found = fileAt(main) || fileWithEnding(main) || fileWithEnding(main + "/index") || fileWithEnding(directory + "/index");
  if (found) return found;
  throw notFound(`Cannot find module '${main}'. Please verify that the package.json has a valid "main" entry`,
    { path: scope.path, requestPath: request });
}

// The file of a result of exports.js, which must exist as it is named.
function fileOfTarget(target, scope) {
  const { directory, relative } = target;
  let path;
  if (typeof target === "string" || /[%?#\\]/.test(relative)) {
    const href = typeof target === "string" ? target : require("internal/modules/resolve").hrefOfTarget(target);
    if (href.startsWith("node:")) return href;
    path = require("internal/file_url").fileURLToPath(href);
  } else {
    path = resolve(directory, relative);
  }
  const found = fileAt(path);
  if (found) return found;
  throw notFound(`Cannot find module '${path}'`, { path: scope.path });
}

function exportedFile(scope, subpath, importer) {
  const { REQUIRE, resolveExport } = packageMaps();
  return fileOfTarget(resolveExport(scope, subpath, { conditions: REQUIRE, importer }), scope);
}

function findIn(directory, request) {
  if (request[0] !== "/" && !isRelative(request)) {
    if (!native.isDirectory(directory)) return false;
    const [name, subpath] = packageMaps().splitSpecifier(request);
    const scope = packageAt(resolve(directory, name));
    if (scope?.exports !== undefined) return exportedFile(scope, subpath);
  }
  const path = resolve(directory, request);
  const namesDirectory = /(^|\/)\.{0,2}$/.test(request);
  return (!namesDirectory && (fileAt(path) || fileWithEnding(path))) ||
    (native.isDirectory(path) && entryOfDirectory(path, request));
}

const foundPaths = Object.create(null);

// False if there is no such file.
function findPath(request, directories) {
  if (request[0] === "/") directories = [""];
  const key = `${request}\0${directories.join("\0")}`;
  for (let i = 0; !foundPaths[key] && i < directories.length; i++) {
    const found = findIn(directories[i], request);
    if (found) foundPaths[key] = found;
  }
  return foundPaths[key] ?? false;
}

module.exports = { exportedFile, fileOfTarget, findPath, foundPaths, isRelative, notFound };
