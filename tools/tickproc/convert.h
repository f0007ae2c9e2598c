// Writes loaded profiles out again: one converted, or two compared.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"

namespace tickvm {

struct ConvertOptions {
  std::optional<ProfileFormat> format;
  std::string output = "-";
  bool compare = false;
};

// Says, before any input is read, whether Convert would accept `file_count` profiles.
absl::Status CheckConvertOptions(const ConvertOptions& options, size_t file_count);

// Takes two profiles to compare, or else one.
absl::Status Convert(const std::vector<Profile>& profiles, const ConvertOptions& options);

}  // namespace tickvm
