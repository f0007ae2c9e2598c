// Reads package.json files, once each.
"use strict";

const native = binding("modules");
const packages = new Map();

function directoryOf(path) {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

function parsePackage(directory, path, text) {
  let fields;
  try {
    fields = JSON.parse(text[0] === "\ufeff" ? text.slice(1) : text);
  } catch {
    // Reported below.
  }
  if (typeof fields !== "object" || fields === null) {
    throw require("internal/errors").plainError(Error, "ERR_INVALID_PACKAGE_CONFIG", `Invalid package config ${path}.`);
  }
  const { name, main, type, exports, imports } = fields;
  return {
    directory, path, name, exports: exports ?? undefined, imports,
    main: typeof main === "string" ? main : undefined,
    type: type === "module" || type === "commonjs" ? type : undefined,
  };
}

// Undefined if the directory has no package.json.
function packageAt(directory) {
  if (!packages.has(directory)) {
    const path = (directory === "/" ? "" : directory) + "/package.json";
    const text = native.readText(path);
    packages.set(directory, text === undefined ? undefined : parsePackage(directory, path, text));
  }
  return packages.get(directory);
}

// The package that a file belongs to, if any.
function scopeOf(filename) {
  for (let directory = directoryOf(filename); !directory.endsWith("/node_modules"); directory = directoryOf(directory)) {
    const found = packageAt(directory);
    if (found !== undefined || directory === "/" || directory === ".") return found;
  }
  return undefined;
}

module.exports = { directoryOf, packageAt, scopeOf };
