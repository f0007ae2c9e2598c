// Writes the heap in V8's .heapsnapshot format.
//
// The format lists all nodes, then all edges, then all strings. Each list is one pass over the
// heap that goes straight to the output, so no copy of the graph is ever held.
#pragma once

#include "profiler/io/output.h"
#include "vm/heap/isolate.h"

namespace tickvm::js::snapshot {

// Only at a safepoint. Collects first.
void WriteSnapshot(Isolate& vm, exporter::Output& out);

}  // namespace tickvm::js::snapshot
