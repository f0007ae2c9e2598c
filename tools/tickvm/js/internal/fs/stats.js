// fs.Stats and fs.Dirent.
"use strict";

const { defineVisible } = require("internal/define");

// The top bits of a mode, which are also a directory entry's type.
const KINDS = { FIFO: 1, CharacterDevice: 2, Directory: 4, BlockDevice: 6, File: 8, SymbolicLink: 10, Socket: 12 };
const KIND = Symbol("type");
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

// What bindings/fs.cc fills.
const fields = new Float64Array(18);

class Stats {
  constructor() {
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = fields[6];
    this.ino = fields[7];
    this.size = fields[8];
    this.blocks = fields[9];
    this.atimeMs = fields[10] * 1000 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1000 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1000 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1000 + fields[17] / 1e6;
  }
}

class Dirent {
  constructor(name, kind, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[KIND] = kind;
  }
}

for (const [name, kind] of Object.entries(KINDS)) {
  Stats.prototype["is" + name] = function () {
    return Number(this.mode) >> 12 === kind;
  };
  Dirent.prototype["is" + name] = function () {
    return this[KIND] === kind;
  };
}
for (const name of TIMES) {
  Object.defineProperty(Stats.prototype, name, {
    enumerable: true,
    get() {
      return defineVisible(this, name, new Date(Math.round(Number(this[name + "Ms"]))))[name];
    },
    set(value) {
      defineVisible(this, name, value);
    },
  });
}

/** @returns {any} */
function latestStats(options) {
  const stats = new Stats();
  if (!options?.bigint) return stats;
  for (const key of Object.keys(stats)) stats[key] = BigInt(Math.floor(stats[key]));
  TIMES.forEach((name, i) => (stats[name + "Ns"] = BigInt(fields[10 + 2 * i]) * 1000000000n + BigInt(fields[11 + 2 * i])));
  return stats;
}

module.exports = { Dirent, Stats, fields, latestStats };
