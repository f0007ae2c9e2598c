// node:fs. An operation with a callback is done at once, and the event loop delivers its outcome.
"use strict";

const operations = require("internal/fs/operations");
const { toPath } = require("internal/fs/arguments");
const { Dirent, Stats } = require("internal/fs/stats");
const { PROMISIFY, defineAbsent, defineHidden, defineLazily } = require("internal/define");
const { checkFunction } = require("internal/validate");
const post = (callback) => require("internal/loop").post(callback);

const fs = { Dirent, Stats, constants: require("internal/fs/constants") };

function withCallback(name, operation) {
  return (...args) => {
    while (args.length > 0 && args.at(-1) === undefined) args.pop();
    const callback = name === "close" && args.length === 1 ? () => {} : checkFunction(args.pop(), "cb");
    if (name === "read" && !ArrayBuffer.isView(args[1])) args.splice(1, 0, args[1]?.buffer ?? require("buffer").Buffer.alloc(16384));
    let outcome;
    try {
      const result = operation(...args);
      outcome = ["read", "write", "writev"].includes(name) ? [null, result, args[1]] : result === undefined ? [null] : [null, result];
    } catch (error) {
      // A wrong argument is thrown, and only a failure of the operation goes to the callback.
      if (error instanceof TypeError || error instanceof RangeError) throw error;
      outcome = [error];
    }
    post(() => callback(...outcome));
  };
}

for (const [name, operation] of Object.entries(operations)) {
  fs[name + "Sync"] = Object.defineProperty(operation, "name", { value: name + "Sync" });
  fs[name] = Object.defineProperty(withCallback(name, operation), "name", { value: name });
}

fs.existsSync = (path) => {
  try {
    return binding("fs").access(toPath(path), 0) === 0;
  } catch {
    return false;
  }
};
fs.exists = (path, callback) => post(checkFunction(callback, "cb").bind(undefined, fs.existsSync(path)));
fs.realpath.native = withCallback("realpath", operations.realpath);
fs.realpathSync.native = (path, options) => operations.realpath(path, options);
fs.createReadStream = (path, options) => new fs.ReadStream(path, options);
fs.createWriteStream = (path, options) => new fs.WriteStream(path, options);

defineHidden(fs.exists, PROMISIFY, async (path) => fs.existsSync(path));
for (const [name, key] of [["read", "bytesRead"], ["write", "bytesWritten"]]) {
  defineHidden(fs[name], PROMISIFY, (...args) => new Promise((resolve, reject) => {
    fs[name](...args, (error, count, buffer) => (error ? reject(error) : resolve({ [key]: count, buffer })));
  }));
}
defineLazily(fs, {
  promises: () => require("fs/promises"),
  Dir: () => require("internal/fs/trees").Dir,
  ReadStream: () => require("internal/fs/streams").ReadStream,
  WriteStream: () => require("internal/fs/streams").WriteStream,
});

module.exports = defineAbsent(fs, "fs", "glob globSync openAsBlob readv readvSync watch watchFile unwatchFile");
