#include "profiler/model/presence.h"

#include <algorithm>
#include <cstdint>

#include "profiler/model/ids.h"
#include "profiler/model/totals.h"

namespace tickvm {

std::vector<ProfileComparison::Presence> PresenceOfFunctions(
    const Profile& both, const ProfileComparison::NoiseModel& noise) {
  using Presence = ProfileComparison::Presence;
  Nanoseconds time[2] = {};
  int64_t ticks[2] = {};
  for (const Profile::Sample& sample : both.samples()) {
    time[IndexOf(sample.track)] += sample.weight;
    ticks[IndexOf(sample.track)] += sample.ticks;
  }
  // A Poisson count of n is z standard deviations from none if n is z squared.
  const Nanoseconds coarser_tick =
      std::max(time[0] / std::max<int64_t>(ticks[0], 1), time[1] / std::max<int64_t>(ticks[1], 1));
  const auto enough = coarser_tick * noise.z * noise.z;

  const auto before = SumByFunction(both, kBeforeTrack);
  const auto after = SumByFunction(both, kAfterTrack);
  std::vector<Presence> presence(both.functions().size(), Presence::kBoth);
  for (const auto& [id, sum] : before) {
    if (sum.total > enough && !after.contains(id)) presence[IndexOf(id)] = Presence::kGone;
  }
  for (const auto& [id, sum] : after) {
    if (sum.total > enough && !before.contains(id)) presence[IndexOf(id)] = Presence::kNew;
  }
  return presence;
}

}  // namespace tickvm
