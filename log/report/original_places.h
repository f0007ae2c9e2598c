// Shows in the report where the functions of a generated script came from.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "log/report/tally.h"

namespace tickvm {

// Puts "source:line:column -> " before the names of the functions in the script that the source
// map at `map_path` is for: the one whose file name is the map's without its extension.
absl::Status AddOriginalPlaces(const std::string& map_path, Tally& tally,
                               const std::function<void(std::string_view)>& warn);

}  // namespace tickvm
