// One client's running profile. Dropping it stops the sampling.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "tickvm/cpu_profiler.h"

namespace tickvm::serve {

// The most that one recording holds. A forgotten one keeps only its latest part.
inline constexpr std::chrono::seconds kMaxRecording = std::chrono::minutes(10);

class Recording {
 public:
  static absl::StatusOr<Recording> Start(const ProfileOptions& settings);

  // Returns the profile in `format`.
  absl::StatusOr<std::string> Finish(ProfileFormat format);

 private:
  std::unique_ptr<CpuProfiler> profiler_ = std::make_unique<CpuProfiler>();
  ProfileId id_{};
  bool source_maps_ = true;
};

}  // namespace tickvm::serve
