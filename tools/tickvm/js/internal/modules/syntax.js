// Tells an ES module from other code by parsing it both ways.
"use strict";

const native = binding("modules");

// Code is a module if only that reading is right. If both are wrong, the one that the parser
// follows further is the one whose error helps.
function isModuleRatherThan(source, otherError) {
  return otherError !== undefined && (native.findModuleError(source) ?? Infinity) > otherError;
}

module.exports = {
  isModuleRatherThanCommonJs: (source, parameters) => isModuleRatherThan(source, native.findBodyError(source, parameters)),
  isModuleRatherThanScript: (source) => isModuleRatherThan(source, native.findScriptError(source)),
};
