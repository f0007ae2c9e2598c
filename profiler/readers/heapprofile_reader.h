// Reads a .heapprofile. Ours has the whole profile, and V8's only the live bytes of each call path.
#pragma once

#include "absl/status/statusor.h"
#include "profiler/io/json.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

bool IsHeapProfile(const JsonValue& root);
absl::StatusOr<Profile> ReadHeapProfile(const JsonValue& root);

}  // namespace tickvm::exporter
