// Gives weights to the samples of formats that have only their times. A sample lasts until its
// thread's next, as in DevTools, and the profile's interval is the median of those lengths.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tickvm/profile_builder.h"

namespace tickvm::exporter {

// Nothing if `microseconds` is beyond 71 years, so that sums of a few times fit in Nanoseconds.
inline std::optional<Nanoseconds> CheckedTime(std::optional<int64_t> microseconds) {
  constexpr int64_t kLimit = int64_t{1} << 51;
  if (!microseconds || *microseconds > kLimit || *microseconds < -kLimit) return std::nullopt;
  return std::chrono::microseconds(*microseconds);
}

class SampleTimer {
 public:
  // Without a `timeline` the samples are summed: see ProfileBuilder::SumSample.
  SampleTimer(ProfileBuilder& builder, bool timeline) : builder_(builder), timeline_(timeline) {}

  // Takes the samples of one thread, roughly in order of time. One that has a weight keeps it.
  void Add(const Profile::Sample& sample);
  void EndThread();

  // Sets the profile's interval.
  void Finish();

 private:
  void Flush(size_t left);
  void Emit(const Profile::Sample& sample);

  ProfileBuilder& builder_;
  const bool timeline_;
  std::vector<Profile::Sample> pending_;
  std::vector<Nanoseconds> gaps_;
};

}  // namespace tickvm::exporter
