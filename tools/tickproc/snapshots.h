// What tickproc does when its inputs are heap snapshots.

#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "profiler/io/input_file.h"
#include "tools/tickproc/options.h"

namespace tickvm {

// Gives the text or page to write to the output.
absl::StatusOr<std::string> ProcessSnapshots(
    const TickprocOptions& options,
    const std::function<absl::StatusOr<InputFile>(const std::string& path)>& open);

}  // namespace tickvm
