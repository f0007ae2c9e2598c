// The input is a trace, or any other profile in JSON, read as a stream. Its length picks the
// options.

#include <sstream>

#include "log/views/views.h"
#include "profiler/readers/json_profile.h"
#include "profiler/readers/other_formats.h"
#include "tests/fuzzers/exports.h"
#include "tests/fuzzers/fuzzer.h"
#include "tests/fuzzers/input_file.h"

void tickvm::Fuzz(std::string_view input) {
  exporter::NameOfFormat(input);
  if (input.starts_with("\x1f\x8b")) return;  // A little gzip can hold a great deal.
  InputFile file = InputOf(input);
  const absl::StatusOr<Profile> profile =
      exporter::ReadJsonProfile(file, {.timeline = input.size() % 3 != 0});
  if (!profile.ok()) return;
  std::ostringstream out;
  PrintHeading(*profile, out);
  PrintTopFunctions(*profile, 5, out);
  PrintBottomUp(*profile, {}, out);
  if (HasAllSources(*profile)) PrintAnnotatedSource(*profile, "", out).IgnoreError();
  CheckExports(*profile, input.size());
}
