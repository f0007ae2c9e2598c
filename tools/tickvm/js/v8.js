// node:v8
"use strict";

const snapshots = binding("snapshots");
const { defineAbsent } = require("internal/define");

function writeHeapSnapshot(filename) {
  const path = filename === undefined ? snapshots.nextName() : require("internal/fs/arguments").toPath(filename);
  snapshots.write(path);
  return String(path);
}

module.exports = defineAbsent({ writeHeapSnapshot }, "node:v8", require("internal/absent_names").v8);
