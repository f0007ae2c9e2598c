// Turns a tick log back into the stream, and so into a profile. For one of our own logs that is
// the profile which the run would have given live.

#pragma once

#include "absl/status/statusor.h"
#include "log/log_reader.h"
#include "profiler/recorder/profile_recorder.h"
#include "profiler/symbols/symbolizer.h"
#include "tickvm/profile.h"

namespace tickvm {

// Excluded ticks are left out of the profile.
absl::StatusOr<Profile> ReplayLog(InputFile& input, const ReadOptions& read = {},
                                  SymbolizerOptions symbols = {}, RecorderOptions recorder = {});

}  // namespace tickvm
