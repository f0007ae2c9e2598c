// node:vm, for the one context that there is.
"use strict";

const native = binding("modules");
const { defineAbsent } = require("internal/define");

const filenameOf = (options) => (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";
const runInThisContext = (code, options) => native.runScript(`${code}`, filenameOf(options));

class Script {
  #code;
  #filename;

  constructor(code, options) {
    this.#code = `${code}`;
    this.#filename = filenameOf(options);
    // Code that does not parse cannot run, so this only throws its syntax error.
    if (native.findScriptError(this.#code) !== undefined) this.runInThisContext();
  }

  runInThisContext() {
    return runInThisContext(this.#code, this.#filename);
  }
}
defineAbsent(Script.prototype, "vm.Script", "runInContext runInNewContext createCachedData");

module.exports = defineAbsent({
  Script, runInThisContext,
  compileFunction: (code, parameters = [], options = {}) => native.compile(`${code}`, options.filename ?? "", parameters),
  isContext: () => false,
}, "vm", "constants createContext runInContext runInNewContext");
