// The names that an ES module can import from a CommonJS file. They must be known before the file
// runs, so Node reads them from its text with cjs-module-lexer, and so does this.
"use strict";

const { Module, formatOf } = require("internal/modules/cjs");
const { readSource } = require("internal/modules/require");

const namesByFile = new Map();

function lex(source) {
  try {
    return require("internal/deps/cjs-module-lexer").parse(source);
  } catch {
    // Running the file will report what is wrong with it.
    return { exports: [], reexports: [] };
  }
}

function findReexported(request, filename) {
  const asker = new Module(filename);
  asker.filename = filename;
  asker.paths = Module._nodeModulePaths(asker.path);
  try {
    return Module._resolveFilename(request, asker);
  } catch {
    return "";
  }
}

function exportedNamesOf(filename, source) {
  if (namesByFile.has(filename)) return namesByFile.get(filename);
  const { exports, reexports } = lex(source ?? readSource(filename));
  const names = new Set(exports);
  namesByFile.set(filename, names);
  for (const request of reexports) {
    const other = findReexported(request, filename);
    if (other[0] !== "/" || formatOf(other) === "json" || other.endsWith(".node")) continue;
    for (const name of exportedNamesOf(other)) names.add(name);
  }
  return names;
}

module.exports = { exportedNamesOf };
