// The parts of SaveProfile, for running profiles, which settle their files at the start.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "profiler/io/files.h"
#include "tickvm/export.h"

namespace tickvm {

absl::StatusOr<ProfileFormat> FormatToSave(ProfileUnit unit, std::string_view path,
                                           const SaveOptions& options);

// For a file that is named from an open directory.
absl::Status SaveProfileAt(const Profile& profile, const exporter::FilePlace& place,
                           const SaveOptions& options);

}  // namespace tickvm
