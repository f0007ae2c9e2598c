// Reads a .cpuprofile: with a list of nodes or the older nested ones, and with samples or with hit
// counts alone.
#pragma once

#include "absl/status/statusor.h"
#include "profiler/io/json.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

absl::StatusOr<Profile> ReadCpuProfile(const JsonValue& root);

}  // namespace tickvm::exporter
