// Reads a .heapsnapshot, tickvm's or V8's, as a stream.
#pragma once

#include "absl/status/statusor.h"
#include "log/snapshot/graph.h"
#include "profiler/io/input_file.h"

namespace tickvm::snapshot {

bool HoldsSnapshot(const InputFile& input);

// The graph has a root, and each name and target in it is in range.
absl::StatusOr<Graph> ReadGraph(InputFile& input);

}  // namespace tickvm::snapshot
