// One writer for each format. Each is a pure function of the profile, except that the page
// reads sources that the profile lacks from disk.
#pragma once

#include <optional>

#include "profiler/export/output.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

void WriteCpuProfile(const Profile& profile, Output& out);
void WriteFirefox(const Profile& profile, Output& out);
void WritePprof(const Profile& profile, Output& out);
void WriteFolded(const Profile& profile, Output& out);

// With `significant_z`, the page compares the profile's second track with its first, and takes
// a difference of that many standard deviations for a real change.
void WriteHtml(const Profile& profile, Output& out,
               std::optional<double> significant_z = std::nullopt);

}  // namespace tickvm::exporter
