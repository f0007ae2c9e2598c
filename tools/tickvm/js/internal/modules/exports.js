// Follows the "exports" and "imports" fields of a package.json.
"use strict";

const { scopeOf } = require("internal/modules/packages");

const SHARED_CONDITIONS = ["default", "node", "node-addons", "module-sync", ...binding("conditions").given];
const REQUIRE = new Set([...SHARED_CONDITIONS, "require"]);
const IMPORT = new Set([...SHARED_CONDITIONS, "import"]);

const fail = (Type, code, message) => require("internal/errors").codedError(Type, code, message);
const importedFrom = (lookup) => (lookup.importer ? ` imported from ${lookup.importer}` : "");

// A lookup is {conditions, importer, resolvePackage}. `importer` is for messages, and
// `resolvePackage(specifier, scope)` follows an entry of "imports" that names another package.
// A result is {directory, relative}, where `relative` is a relative URL, or that function's result.

function invalidConfig(scope, lookup, reason) {
  const importing = lookup.importer ? ` while importing ${lookup.importer}` : "";
  return fail(Error, "ERR_INVALID_PACKAGE_CONFIG", `Invalid package config ${scope.path}${importing}. ${reason}`);
}

function invalidTarget({ scope, field, key }, target, lookup) {
  const isMain = key === ".";
  const hint = field === "exports" && typeof target === "string" && target !== "" && !target.startsWith("./");
  return fail(Error, "ERR_INVALID_PACKAGE_TARGET",
    `Invalid "${field}" ${isMain ? "main " : ""}target ${JSON.stringify(target)} defined ${isMain ? "" : `for '${key}' `}` +
    `in the package config ${scope.path}${importedFrom(lookup)}${hint ? '; targets must start with "./"' : ""}`);
}

function leavesPackage(path) {
  const decode = (segment) => segment.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return path.split(/[/\\]/).some((segment) => [".", "..", "node_modules"].includes(decode(segment).toLowerCase()));
}

function followString(entry, target, lookup) {
  const { scope, field, key, star } = entry;
  const filled = star === undefined ? target : target.split("*").join(star);
  if (!target.startsWith("./")) {
    if (field === "exports" || /^(\.\.\/|\/|[a-z][a-z\d+.-]*:)/i.test(target)) throw invalidTarget(entry, target, lookup);
    return lookup.resolvePackage(filled, scope);
  }
  if (leavesPackage(target.slice(2))) throw invalidTarget(entry, target, lookup);
  if (star !== undefined && leavesPackage(star)) {
    throw fail(TypeError, "ERR_INVALID_MODULE_SPECIFIER",
      `Invalid module "${key.replace("*", () => star)}" request is not a valid match in pattern "${key}" for the ` +
      `"${field}" resolution of ${scope.path}${importedFrom(lookup)}`);
  }
  return { directory: scope.directory, relative: filled };
}

function followFallbacks(entry, targets, lookup) {
  let outcome = targets.length === 0 ? null : undefined;
  for (const target of targets) {
    try {
      const found = followTarget(entry, target, lookup);
      if (found) return found;
      if (found === null) outcome = null;
    } catch (error) {
      if (error.code !== "ERR_INVALID_PACKAGE_TARGET") throw error;
      outcome = error;
    }
  }
  if (outcome) throw outcome;
  return outcome;
}

// Null if the package forbids the path, and undefined if no condition holds.
function followTarget(entry, target, lookup) {
  if (target === null) return null;
  if (typeof target === "string") return followString(entry, target, lookup);
  if (Array.isArray(target)) return followFallbacks(entry, target, lookup);
  if (typeof target !== "object") throw invalidTarget(entry, target, lookup);
  for (const condition of Object.keys(target)) {
    if (/^(0|[1-9]\d*)$/.test(condition)) {
      throw invalidConfig(entry.scope, lookup, '"exports" cannot contain numeric property keys.');
    }
    const found = lookup.conditions.has(condition) ? followTarget(entry, target[condition], lookup) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

function followMap(scope, field, map, request, lookup) {
  if (Object.hasOwn(map, request) && !request.includes("*") && !request.endsWith("/")) {
    return followTarget({ scope, field, key: request }, map[request], lookup);
  }
  // The pattern with the longest text before its star wins, and then the longest.
  let best;
  for (const key of Object.keys(map)) {
    const at = key.indexOf("*");
    if (at < 0 || at !== key.lastIndexOf("*") || request.length < key.length) continue;
    if (!request.startsWith(key.slice(0, at)) || !request.endsWith(key.slice(at + 1))) continue;
    if (best && (at - best.at || key.length - best.key.length) <= 0) continue;
    best = { scope, field, key, at, star: request.slice(at, request.length - (key.length - at - 1)) };
  }
  return best && followTarget(best, map[best.key], lookup);
}

function subpathsOf(scope, lookup) {
  const { exports } = scope;
  if (typeof exports === "string" || Array.isArray(exports)) return { ".": exports };
  const keys = Object.keys(exports);
  const paths = keys.filter((key) => key.startsWith("."));
  if (paths.length === keys.length) return exports;
  if (paths.length === 0) return { ".": exports };
  throw invalidConfig(scope, lookup, `"exports" cannot contain some keys starting with '.' and some not. The exports ` +
    "object must either be an object of package subpath keys or an object of main entry condition name keys only.");
}

// `subpath` is "." or begins with "./".
function resolveExport(scope, subpath, lookup) {
  const found = followMap(scope, "exports", (scope.subpaths ??= subpathsOf(scope, lookup)), subpath, lookup);
  if (found) return found;
  const what = subpath === "." ? 'No "exports" main defined' : `Package subpath '${subpath}' is not defined by "exports"`;
  throw fail(Error, "ERR_PACKAGE_PATH_NOT_EXPORTED", `${what} in ${scope.path}${importedFrom(lookup)}`);
}

// `request` begins with "#".
function resolveImport(request, importer, lookup) {
  if (request === "#" || request.endsWith("/")) {
    throw fail(TypeError, "ERR_INVALID_MODULE_SPECIFIER",
      `Invalid module "${request}" is not a valid internal imports specifier name imported from ${importer}`);
  }
  const scope = scopeOf(importer);
  const found = scope?.imports && followMap(scope, "imports", scope.imports, request, { ...lookup, importer });
  if (found) return found;
  throw fail(TypeError, "ERR_PACKAGE_IMPORT_NOT_DEFINED",
    `Package import specifier "${request}" is not defined${scope ? ` in package ${scope.path}` : ""} imported from ${importer}`);
}

// Gives the package's name, and the rest as a subpath.
function splitSpecifier(specifier) {
  const end = specifier.indexOf("/", specifier[0] === "@" ? specifier.indexOf("/") + 1 : 0);
  return end < 0 ? [specifier, "."] : [specifier.slice(0, end), "." + specifier.slice(end)];
}

module.exports = { IMPORT, REQUIRE, resolveExport, resolveImport, splitSpecifier };
