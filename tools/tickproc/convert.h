// Writes loaded profiles out again: one converted, several merged, or two compared.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "log/log_reader.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"

namespace tickvm {

struct ConvertOptions {
  std::optional<ProfileFormat> format;
  std::string output = "-";
  bool compare = false;
};

// Keeps the samples that a log's reader would keep by state and range.
Profile FilterProfile(const Profile& profile, const ReadOptions& options);

// Says, before any input is read, whether Convert would accept `file_count` profiles.
absl::Status CheckConvertOptions(const ConvertOptions& options, size_t file_count);

absl::Status Convert(std::vector<Profile> profiles, const ConvertOptions& options);

}  // namespace tickvm
