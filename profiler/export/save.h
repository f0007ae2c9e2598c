// SaveProfile, for a file that is named from an open directory.
#pragma once

#include "absl/status/status.h"
#include "profiler/io/files.h"
#include "tickvm/export.h"

namespace tickvm {

absl::Status SaveProfileAt(const Profile& profile, const exporter::FilePlace& place,
                           const SaveOptions& options);

}  // namespace tickvm
