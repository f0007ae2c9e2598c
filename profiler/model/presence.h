// Which functions of a comparison ran in only one of its two runs.
#pragma once

#include <vector>

#include "tickvm/profile.h"
#include "tickvm/profile_comparison.h"

namespace tickvm {

inline constexpr auto kBeforeTrack = static_cast<TrackId>(0);
inline constexpr auto kAfterTrack = static_cast<TrackId>(1);

// By FunctionId of a profile that has those two tracks. A function is new or gone only if it has so
// much total time in one run that sampling would hardly have missed it in the other.
std::vector<ProfileComparison::Presence> PresenceOfFunctions(
    const Profile& both, const ProfileComparison::NoiseModel& noise);

}  // namespace tickvm
