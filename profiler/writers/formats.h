// One writer for each format. Each is a pure function of the profile.
#pragma once

#include "profiler/io/output.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

void WriteCpuProfile(const Profile& profile, Output& out);
void WriteHeapProfile(const Profile& profile, Output& out);
void WriteFirefox(const Profile& profile, Output& out);
void WritePprof(const Profile& profile, Output& out);
void WriteFolded(const Profile& profile, Output& out);

}  // namespace tickvm::exporter
