// Sums of a profile's time by function, line, file or any other key of a frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/model/ids.h"
#include "tickvm/profile.h"

namespace tickvm {

// `time` in whole sampling intervals, for what counts ticks. Samples can stand for unequal times,
// so their number will not do. Any time at all is at least one tick.
inline uint64_t TicksOfTime(const Profile& profile, Nanoseconds time) {
  if (time <= Nanoseconds::zero()) return 0;
  const Nanoseconds interval = profile.info().interval;
  return std::max<int64_t>((time + interval / 2) / interval, 1);
}

// The time of the samples that end in each stack, by StackId. With `track`, only of that track's.
inline std::vector<Nanoseconds> TimeByStack(const Profile& profile,
                                            std::optional<TrackId> track = std::nullopt) {
  std::vector<Nanoseconds> times(profile.stacks().size());
  for (const Profile::Sample& sample : profile.samples()) {
    if (!track || sample.track == *track) times[IndexOf(sample.stack)] += sample.weight;
  }
  return times;
}

// The unit of a table's columns.
struct ColumnUnit {
  // For a table whose largest sum is `whole`.
  static ColumnUnit Of(const Profile& profile, Nanoseconds whole) {
    if (!profile.info().heap) return {"ms", "milliseconds", 1e6};
    return BytesOfWeight(whole) < 10'000'000 ? ColumnUnit{"kB", "kilobytes", 1e3}
                                             : ColumnUnit{"MB", "megabytes", 1e6};
  }
  double Count(Nanoseconds weight) const { return static_cast<double>(weight.count()) / size; }

  const char* name;
  const char* long_name;
  double size;  // In nanoseconds or bytes.
};

struct SelfAndTotal {
  Nanoseconds self{};   // With the key at the top of the stack.
  Nanoseconds total{};  // With it anywhere, counted once however often it recurs.
};

// `key_of` takes a StackId and gives an optional key for its top frame. Keys with no time are left
// out.
template <typename Key, typename KeyOf>
absl::flat_hash_map<Key, SelfAndTotal> SumByKey(const Profile& profile,
                                                const std::vector<Nanoseconds>& time_by_stack,
                                                KeyOf key_of) {
  const std::span<const Profile::Stack> stacks = profile.stacks();
  std::vector<Nanoseconds> totals = time_by_stack;
  std::vector<uint32_t> first_callee(stacks.size()), next_sibling(stacks.size());
  for (size_t id = stacks.size(); --id > 0;) {
    if (totals[id] == Nanoseconds::zero()) continue;
    const size_t caller = IndexOf(stacks[id].caller);
    totals[caller] += totals[id];
    next_sibling[id] = std::exchange(first_callee[caller], id);
  }

  absl::flat_hash_map<Key, SelfAndTotal> sums;
  absl::flat_hash_map<Key, int> open;
  // Depth first: enter a stack's callees one by one, then leave it.
  for (size_t id = 0; id != 0 || first_callee[0] != 0;) {
    if (const size_t callee = first_callee[id]) {
      first_callee[id] = next_sibling[callee];
      id = callee;
      if (const std::optional<Key> key = key_of(static_cast<StackId>(id))) {
        SelfAndTotal& sum = sums[*key];
        sum.self += time_by_stack[id];
        if (open[*key]++ == 0) sum.total += totals[id];
      }
    } else {
      if (const std::optional<Key> key = key_of(static_cast<StackId>(id))) --open[*key];
      id = IndexOf(stacks[id].caller);
    }
  }
  return sums;
}

inline absl::flat_hash_map<FunctionId, SelfAndTotal> SumByFunction(
    const Profile& profile, std::optional<TrackId> track = std::nullopt) {
  return SumByKey<FunctionId>(profile, TimeByStack(profile, track), [&](StackId stack) {
    return profile[profile[stack].frame].function;
  });
}

}  // namespace tickvm
