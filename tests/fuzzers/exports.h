// Puts a profile made from fuzzed input through the exporters.

#pragma once

#include <algorithm>

#include "tests/fuzzers/fuzzer.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"

namespace tickvm {

// If not, showing source would open files that the input names.
inline bool HasAllSources(const Profile& profile) {
  return std::all_of(
      profile.scripts().begin(), profile.scripts().end(),
      [](const Profile::Script& script) { return script.source || script.url.empty(); });
}

// `choice` picks one of the formats that cannot be read back, since all would be slow.
inline void CheckExports(const Profile& profile, size_t choice) {
  constexpr ProfileFormat kOthers[] = {ProfileFormat::kPprof, ProfileFormat::kFirefox,
                                       ProfileFormat::kFolded, ProfileFormat::kHtml};
  const ProfileFormat format = kOthers[choice % std::size(kOthers)];
  if (format != ProfileFormat::kHtml || HasAllSources(profile)) ExportProfile(profile, format);
  if (profile.info().heap) {
    return Require(ParseHeapProfile(ExportProfile(profile, ProfileFormat::kHeapProfile)).ok(),
                   "a .heapprofile that we wrote can be read");
  }
  Require(ParseCpuProfile(ExportProfile(profile, ProfileFormat::kCpuProfile)).ok(),
          "a .cpuprofile that we wrote can be read");
}

}  // namespace tickvm
