// The JSON of `node --prof-process --preprocess`, which V8's web tools and 0x read.

#pragma once

#include "absl/status/statusor.h"
#include "log/log_reader.h"
#include "profiler/io/output.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

// Reads the log and returns what writes its JSON. Ticks wait in a temporary file, not in memory.
absl::StatusOr<exporter::Producer> PreprocessLog(InputFile& input, const ReadOptions& read,
                                                 SymbolizerOptions symbols);

}  // namespace tickvm
