// The input is a tick log. Its length picks the job and the options.

#include <algorithm>
#include <sstream>

#include "log/replay.h"
#include "log/report/preprocess.h"
#include "log/report/report.h"
#include "log/views/views.h"
#include "tests/fuzzers/exports.h"
#include "tests/fuzzers/fuzzer.h"
#include "tests/fuzzers/input_file.h"

namespace tickvm {
namespace {

// Keeps the symbolizer from opening files that the input names.
SymbolizerOptions NoBinaries() {
  SymbolizerOptions symbols;
  symbols.target_prefix = symbols.debug_directory = "/dev/null/";
  return symbols;
}

void Report(InputFile input, const ReadOptions& read, std::ostream& out) {
  const absl::StatusOr<Tally> tally = TallyLog(input, read, NoBinaries(), {});
  if (!tally.ok()) return;
  uint64_t placed = 0;
  for (const uint64_t ticks : tally->by_place) placed += ticks;
  Require(placed + tally->excluded == tally->total, "each tick is counted once");
  PrintReport(*tally, "log", {.ignore_unknown = tally->total % 2 == 1}, out);
  PrintStatistics(*tally, out);
}

void Replay(InputFile input, const ReadOptions& read, size_t choice, std::ostream& out) {
  const absl::StatusOr<Profile> profile =
      ReplayLog(input, read, NoBinaries(), {"log", choice % 7 == 0});
  if (!profile.ok()) return;
  PrintHeading(*profile, out);
  PrintTopFunctions(*profile, 5, out);
  PrintTopDown(*profile, {}, out);
  PrintBottomUp(*profile, {}, out);
  PrintDeopts(*profile, out);
  PrintCallersAndCallees(*profile, "s", out).IgnoreError();
  if (HasAllSources(*profile)) PrintAnnotatedSource(*profile, "", out).IgnoreError();
  CheckExports(*profile, choice);
}

}  // namespace

void Fuzz(std::string_view input) {
  // Opening fails on damaged gzip data, which is zlib's to parse.
  if (input.starts_with("\x1f\x8b")) return;
  const size_t choice = input.size();
  ReadOptions read;
  if (choice % 11 == 0) read.timed_range = TimedRange::kPairwise;
  if (choice % 13 == 0) read.only_state = VmState::kGc;
  if (choice % 17 == 0) read.distortion_microseconds = 0.5;

  std::ostringstream out;
  if (choice % 3 == 0) {
    Report(InputOf(input), read, out);
  } else if (choice % 3 == 1) {
    Replay(InputOf(input), read, choice, out);
  } else {
    InputFile log = InputOf(input);
    const absl::StatusOr<exporter::Producer> json = PreprocessLog(log, read, NoBinaries());
    if (json.ok()) out << exporter::ProduceString(*json);
  }
  const std::string text = out.str();
  Require(std::none_of(text.begin(), text.end(),
                       [](uint8_t c) { return c == 0x7F || (c < ' ' && c != '\n'); }),
          "no control character is printed");
}

}  // namespace tickvm
