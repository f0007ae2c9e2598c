// The JSON of `node --prof-process --preprocess`, which V8's web tools and 0x read.

#pragma once

#include <ostream>

#include "absl/status/status.h"
#include "log/log_reader.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

// Writes nothing if the log cannot be read. Ticks wait in a temporary file, not in memory.
absl::Status PreprocessLog(LogInput& input, const ReadOptions& read, SymbolizerOptions symbols,
                           std::ostream& out);

}  // namespace tickvm
