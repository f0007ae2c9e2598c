// node:v8
"use strict";

const snapshots = binding("snapshots");
const { defineAbsent } = require("internal/define");

function writeHeapSnapshot(filename) {
  const path = filename === undefined ? snapshots.nextName() : require("internal/fs/arguments").toPath(filename);
  snapshots.write(path);
  return String(path);
}

// What tickvm does not count is zero.
function getHeapStatistics() {
  const { limit, used, external, allocated } = snapshots.statistics();
  return {
    total_heap_size: used,
    total_heap_size_executable: 0,
    total_physical_size: used,
    total_available_size: Math.max(limit - used, 0),
    used_heap_size: used,
    heap_size_limit: limit,
    malloced_memory: 0,
    peak_malloced_memory: 0,
    does_zap_garbage: 0,
    number_of_native_contexts: 1,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: external,
    total_allocated_bytes: allocated,
  };
}

module.exports = defineAbsent({ getHeapStatistics, writeHeapSnapshot }, "node:v8", require("internal/absent_names").v8);
