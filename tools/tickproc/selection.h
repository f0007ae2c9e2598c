// Narrows a loaded profile to the samples and frames that the command line asks for.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "log/log_reader.h"
#include "tickvm/profile.h"

namespace tickvm {

enum class Grouping : uint8_t { kPackage, kFile };

struct Selection {
  std::vector<Label> labels;  // A sample must have, for each key here, one of the values given.
  std::optional<std::string> thread;  // Part of the names of the threads to keep.
  std::vector<std::string> hidden;    // Parts of the names or URLs of frames to leave out.
  std::optional<Grouping> grouping;

  bool empty() const { return labels.empty() && !thread && hidden.empty() && !grouping; }
};

bool HasRange(const ReadOptions& options);

// Keeps the samples that a log's reader would keep by state and range.
absl::StatusOr<Profile> FilterLikeALog(Profile profile, const ReadOptions& options);

// Fails if a label or thread that is asked for has no samples.
absl::StatusOr<Profile> Select(Profile profile, const Selection& selection);

}  // namespace tickvm
