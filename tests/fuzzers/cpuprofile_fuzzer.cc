// The input is a .cpuprofile.

#include "tests/fuzzers/exports.h"
#include "tests/fuzzers/fuzzer.h"
#include "tickvm/export.h"

void tickvm::Fuzz(std::string_view input) {
  const absl::StatusOr<Profile> profile = ParseCpuProfile(input);
  if (profile.ok()) CheckExports(*profile, input.size());
}
