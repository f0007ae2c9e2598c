// One writer for each format. Each is a pure function of the profile, except that the page
// reads sources that the profile lacks from disk.
#pragma once

#include "profiler/export/output.h"
#include "tickvm/profile.h"
#include "tickvm/profile_comparison.h"

namespace tickvm::exporter {

void WriteCpuProfile(const Profile& profile, Output& out);
void WriteFirefox(const Profile& profile, Output& out);
void WritePprof(const Profile& profile, Output& out);
void WriteFolded(const Profile& profile, Output& out);

// With `noise`, the page compares the profile's second track with its first.
void WriteHtml(const Profile& profile, Output& out,
               const ProfileComparison::NoiseModel* noise = nullptr);

}  // namespace tickvm::exporter
