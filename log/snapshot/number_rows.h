// Reads a JSON array of whole numbers as rows of a table. Most of a snapshot is two such arrays,
// and a general parser would take several times as long over them as all the rest of the work.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "absl/status/status.h"
#include "profiler/io/input_file.h"
#include "profiler/io/json_scanner.h"

namespace tickvm::snapshot {

// Takes the array that `scanner`, which reads `input`, has come to. `take` gets whole rows of
// `width` numbers, many at a time.
absl::Status ReadNumberRows(InputFile& input, exporter::JsonScanner& scanner, size_t width,
                            const std::function<absl::Status(std::span<const uint64_t>)>& take);

}  // namespace tickvm::snapshot
