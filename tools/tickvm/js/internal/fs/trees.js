// fs.cp and fs.Dir.
"use strict";

const path = require("path");
const operations = require("internal/fs/operations");
const { plainError } = require("internal/errors");

function copyTree(source, target, options) {
  const isWanted = options.filter?.(source, target) ?? true;
  if (isWanted instanceof Promise) throw require("internal/errors").unavailable("An asynchronous filter of fs.cp");
  if (!isWanted) return;
  const stats = (options.dereference ? operations.stat : operations.lstat)(source);
  const existing = operations.lstat(target, { throwIfNoEntry: false });
  if ((path.resolve(target) + "/").startsWith(path.resolve(source) + "/")) {
    throw plainError(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${source} to itself, or to a subdirectory of itself`);
  }
  if (stats.isDirectory()) {
    if (!options.recursive) throw plainError(Error, "ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${source}`);
    operations.mkdir(target, { recursive: true });
    for (const name of operations.readdir(source)) copyTree(path.join(source, name), path.join(target, name), options);
    if (!existing) operations.chmod(target, stats.mode);
    return;
  }
  if (existing && options.force === false) {
    if (options.errorOnExist) throw plainError(Error, "ERR_FS_CP_EEXIST", `${target} already exists`);
    return;
  }
  operations.mkdir(path.dirname(target), { recursive: true });
  if (stats.isSymbolicLink()) {
    const linked = operations.readlink(source);
    if (existing?.isSymbolicLink()) operations.unlink(target);
    operations.symlink(options.verbatimSymlinks ? linked : path.resolve(path.dirname(source), linked), target);
  } else {
    operations.copyFile(source, target, options.mode);
    if (options.preserveTimestamps) operations.utimes(target, stats.atime, stats.mtime);
  }
}

const answer = (result, callback) => (callback ? require("internal/loop").post(() => callback(null, result)) : Promise.resolve(result));

class Dir {
  #entries;

  constructor(directory, entries) {
    this.path = directory;
    this.#entries = entries.reverse();
  }

  readSync() {
    if (!this.#entries) throw plainError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries.pop() ?? null;
  }

  closeSync() {
    this.#entries = null;
  }

  read(callback) {
    return answer(this.readSync(), callback);
  }

  close(callback) {
    return answer(this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    for (let entry; (entry = this.readSync()); ) yield entry;
    this.closeSync();
  }
}

module.exports = { Dir, copyTree };
