// node:console, which is also the global `console`.
"use strict";

const { addMethods, standardSink } = require("internal/console");

const Console = /** @type {any} */ (function (first, second) {
  if (!new.target) return new Console(first, second);
  const options = typeof first?.write === "function" ? { stdout: first, stderr: second } : { ...first };
  const sinkOf = (stream, name) => {
    if (typeof stream?.write !== "function") {
      const message = `Console expects a writable stream instance for ${name}`;
      throw require("internal/errors").codedError(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", message);
    }
    const hasColors = () => (typeof options.colorMode === "boolean" ? options.colorMode : require("internal/colors").hasColors(stream));
    return { write: (text) => stream.write(text), hasColors };
  };
  const methods = addMethods(this, sinkOf(options.stdout, "stdout"), sinkOf(options.stderr ?? options.stdout, "stderr"), options);
  // A subclass's own methods win.
  for (const name of Object.keys(methods)) {
    if (name in new.target.prototype) methods[name] = new.target.prototype[name].bind(this);
  }
});

// The command has given it `profile` and `profileEnd`.
const console = addMethods(binding("shell").console, standardSink(1, "stdout"), standardSink(2, "stderr"));
console.Console = Console;
Object.defineProperties(console, {
  [Symbol.toStringTag]: { value: "console", configurable: true },
  _stdout: { get: () => require("process").stdout, configurable: true },
  _stderr: { get: () => require("process").stderr, configurable: true },
});
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (value) => value === console || Object.prototype.isPrototypeOf.call(Console.prototype, value),
});

module.exports = console;
