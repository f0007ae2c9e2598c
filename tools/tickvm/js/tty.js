// node:tty
"use strict";

const system = binding("system");
const { defineLazily } = require("internal/define");

const isatty = (descriptor) => Number.isInteger(descriptor) && descriptor >= 0 && descriptor < 2 ** 31 && system.isTerminal(descriptor);

// Most who load this module want only `isatty`.
module.exports = defineLazily({ isatty }, {
  ReadStream: () => require("internal/process/terminal").ReadStream,
  WriteStream: () => require("internal/process/terminal").WriteStream,
});
