// What all that make allocation profiles share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tickvm/profile.h"
#include "tickvm/profile_builder.h"

namespace tickvm {

// Makes it an allocation profile. Views that count ticks then count kilobytes.
inline void MeasureInBytes(Profile::Info& info, const Profile::HeapInfo& heap) {
  info.heap = heap;
  info.interval = WeightOfBytes(1000);
  info.facts.timeline = false;
}

// Adds `count` samples like `sample`, which stand for `bytes` between them. Both are positive.
inline void AddHeapSamples(ProfileBuilder& builder, Profile::Sample sample, int64_t bytes,
                           uint64_t count) {
  sample.time = builder.info().start;
  while (count > 0 && bytes > 0) {
    sample.ticks = static_cast<uint16_t>(std::min<uint64_t>(count, UINT16_MAX));
    const int64_t share = sample.ticks == count
                              ? bytes
                              : std::max<int64_t>(bytes / static_cast<int64_t>(count), 1) *
                                    static_cast<int64_t>(sample.ticks);
    sample.weight = WeightOfBytes(std::min(share, bytes));
    builder.AddSample(sample);
    bytes -= share;
    count -= sample.ticks;
  }
}

}  // namespace tickvm
