// Reads a tick log, ours or V8's, and hands its records to a handler in file order.
//
// A record that cannot be understood is skipped with a warning, and never ends the reading. But a
// log that is mostly such records is refused.

#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "log/records.h"
#include "profiler/io/input_file.h"

namespace tickvm {

enum class TimedRange : uint8_t {
  kOff,
  kFirstToLast,  // Keep the ticks between the first and the last `current-time` record.
  kPairwise,     // Keep those between the first and second, the third and fourth, and so on.
};

struct ReadOptions {
  // Ticks outside these are not delivered. Both ends of the range are inclusive.
  double from_microseconds = -std::numeric_limits<double>::infinity();
  double to_microseconds = std::numeric_limits<double>::infinity();
  TimedRange timed_range = TimedRange::kOff;
  double distortion_microseconds = 0;  // The cost of logging one tick or timer event.

  // Ticks that fail the first of these to be set are delivered as excluded.
  bool exclude_idle = false;
  std::optional<VmState> only_state;
  std::optional<std::string> only_runtime_timer;

  // Where a log that does not say so was written.
  LogPlatform platform = LogPlatform::kElf;
  // If set, the file with the symbols of the libraries whose paths end in ".apk".
  std::string apk_embedded_library;

  std::function<void(std::string_view)> warn;

  bool InRange(double microseconds) const {
    return microseconds >= from_microseconds && microseconds <= to_microseconds;
  }
};

struct ReadCounts {
  uint64_t bad_records = 0;
  uint64_t ticks_out_of_range = 0;
};

// Fails if the input cannot be read, is no tick log, is mostly bad, or is in a later version of our
// format.
absl::StatusOr<ReadCounts> ReadLog(InputFile& input, const ReadOptions& options,
                                   RecordHandler& handler);

}  // namespace tickvm
