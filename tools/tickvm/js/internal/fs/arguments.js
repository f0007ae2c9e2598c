// The arguments that the functions of node:fs share.
"use strict";

const constants = require("internal/fs/constants");
const { findEncoding } = require("internal/buffer/encodings");
const { checkInteger } = require("internal/validate");
const errors = () => require("internal/errors");

// Gives the result of a binding's call, unless that is an errno.
function check(result, syscall, path, dest) {
  if (typeof result === "number" && result < 0) throw require("internal/system_errors").systemError(result, syscall, path, dest);
  return result;
}

function toPath(path, name = "path") {
  if (typeof path !== "string" && !(path instanceof Uint8Array)) {
    const { fileURLToPath, isUrl } = require("internal/file_url");
    if (!isUrl(path)) throw errors().invalidType(name, "of type string or an instance of Buffer or URL", path);
    path = fileURLToPath(path);
  }
  if (path.includes(typeof path === "string" ? "\0" : 0)) {
    throw errors().invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }
  return path;
}

function toFlags(flags) {
  if (typeof flags === "number") return flags;
  if (!/^(?:(?:[wa]x?|x[wa]|[ra]s?|s[ra])\+?)$/.test(flags)) throw errors().invalidValue("flags", flags);
  const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
  const has = (letter, bits) => (flags.includes(letter) ? bits : 0);
  return (has("+", O_RDWR) || (flags.includes("r") ? O_RDONLY : O_WRONLY)) |
    has("w", O_CREAT | O_TRUNC) | has("a", O_CREAT | O_APPEND) | has("x", O_EXCL) | has("s", O_SYNC);
}

function toOptions(given) {
  if (given === undefined || given === null || typeof given === "function") return {};
  if (typeof given !== "string" && typeof given !== "object") throw errors().invalidType("options", "one of type string or object", given);
  const options = typeof given === "string" ? { encoding: given } : given;
  if (options.encoding && options.encoding !== "buffer" && findEncoding(options.encoding) === undefined) {
    throw errors().invalidValue("encoding", options.encoding, "is invalid encoding");
  }
  if (options.signal?.aborted) throw new (errors().AbortError)(options.signal);
  return options;
}

module.exports = {
  check, toFlags, toOptions, toPath,
  toDescriptor: (fd) => checkInteger(fd, "fd", 0, 2 ** 31 - 1),
  toMode: (mode) => checkInteger(typeof mode === "string" && /^[0-7]+$/.test(mode) ? parseInt(mode, 8) : mode, "mode", 0, 2 ** 32 - 1),
  toSeconds: (time) => (time instanceof Date ? time.getTime() / 1000 : Number(time)),
};
