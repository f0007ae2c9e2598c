// Symbols that the command line brings in from outside the binaries.

#pragma once

#include "absl/status/statusor.h"
#include "profiler/symbols/symbolizer.h"
#include "tools/tickproc/options.h"

namespace tickvm {

// `options.symbols` with the maps of --symbols read, and the program of --nm ready to be run.
absl::StatusOr<SymbolizerOptions> LoadSymbolSources(const TickprocOptions& options);

}  // namespace tickvm
