// Names the files that people bring by mistake, so that a refusal can say what it was given.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace tickvm::exporter {

// Each gives a phrase such as "a pprof profile", or nothing if it does not know the format.
std::string_view NameOfFormat(std::string_view file_start);
std::string_view NameOfJsonFormat(const std::vector<std::string>& top_level_keys);

// "this is `what`", and what can be read instead.
absl::Status RefuseFormat(std::string_view what);

}  // namespace tickvm::exporter
