// One client's running profile. Dropping it stops the sampling.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/heap_profiler.h"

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
  ProfileOptions settings_;
};

class HeapRecording {
 public:
  static absl::StatusOr<HeapRecording> Start(const ProfileOptions& settings, uint64_t interval,
                                             HeapKind kind);

  absl::StatusOr<Profile> Peek() { return profiler_->Peek(id_); }

 private:
  std::unique_ptr<HeapProfiler> profiler_ = std::make_unique<HeapProfiler>();
  HeapProfileId id_{};
};

// With source maps applied, if the settings want that.
std::string ExportForClient(const Profile& profile, ProfileFormat format,
                            const ProfileOptions& settings);

}  // namespace tickvm::serve
