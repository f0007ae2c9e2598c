// Writes a profile as one self-contained page. Sources that the profile lacks are read from disk.
#pragma once

#include "profiler/io/output.h"
#include "tickvm/profile.h"
#include "tickvm/profile_comparison.h"

namespace tickvm::exporter {

// With `noise`, the page compares the profile's second track with its first.
void WriteHtml(const Profile& profile, Output& out,
               const ProfileComparison::NoiseModel* noise = nullptr);

}  // namespace tickvm::exporter
