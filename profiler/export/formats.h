// One writer for each format. Each is a pure function of the profile, except that the page
// reads sources that the profile lacks from disk.
#pragma once

#include <optional>
#include <string>

#include "tickvm/profile.h"

namespace tickvm::exporter {

std::string WriteCpuProfile(const Profile& profile);
std::string WriteFirefox(const Profile& profile);
std::string WritePprof(const Profile& profile);
std::string WriteFolded(const Profile& profile);

// With `significant_z`, the page compares the profile's second track with its first, and takes
// a difference of that many standard deviations for a real change.
std::string WriteHtml(const Profile& profile, std::optional<double> significant_z = std::nullopt);

}  // namespace tickvm::exporter
