// The JSON of Node's --serialize-vm-symbols: the name, start and end of each native function in the
// libraries that a log names.

#pragma once

#include "absl/status/statusor.h"
#include "log/log_reader.h"
#include "profiler/io/output.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

absl::StatusOr<exporter::Producer> ListVmSymbols(InputFile& input, const ReadOptions& read,
                                                 SymbolizerOptions symbols);

}  // namespace tickvm
