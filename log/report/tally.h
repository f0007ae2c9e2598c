// Counts a log's ticks by displayed name, as V8's tick processor does.
//
// Memory follows the number of distinct names and of distinct stack tops, not the number of ticks.

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "log/log_reader.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

struct TallyOptions {
  size_t call_graph_size = 5;  // Levels of callers to count.

  // Code of a sort that is not separate is left out of stacks, so its caller gets the tick.
  bool separate_ic = true;
  bool separate_builtins = true;
  bool separate_stubs = true;
  bool separate_baseline_handlers = true;
  bool separate_bytecodes = false;
};

// What a tick's own address was in. The last two are the reasons for being unaccounted.
enum class TickPlace : uint8_t {
  kInterpreted,
  kBaseline,
  kMaglev,
  kOptimized,
  kRegExp,
  kOtherCode,
  kCpp,
  kLibrary,
  kNoStack,
  kUnknownCode,
};
inline constexpr size_t kTickPlaceCount = 10;

struct Tally {
  using NameId = uint32_t;
  using NodeId = uint32_t;
  static constexpr NodeId kRoot = 0;

  enum class Section : uint8_t { kJavaScript, kCpp, kLibrary, kUnknown };

  struct Name {
    std::string text;
    Section section;
    uint64_t entry_ticks = 0;  // Ticks in C++ that script code entered through this function.
  };

  // In the bottom-up tree. The root's children hold the self ticks.
  struct Node {
    NameId name = 0;
    NodeId parent = kRoot;
    uint64_t ticks = 0;
  };

  std::vector<Name> names;
  std::vector<Node> nodes = std::vector<Node>(1);

  uint64_t total = 0;
  uint64_t excluded = 0;
  std::array<uint64_t, kVmStateCount> by_state{};  // Excluded ticks count here, but not below.
  std::array<uint64_t, kTickPlaceCount> by_place{};
  std::array<uint64_t, kWalkEndCount> by_walk_end{};
  std::array<uint64_t, kDropReasonCount> dropped{};
  uint64_t events_for_unknown_code = 0;
  ReadCounts read;

  uint64_t unaccounted() const {
    return by_place[static_cast<size_t>(TickPlace::kNoStack)] +
           by_place[static_cast<size_t>(TickPlace::kUnknownCode)];
  }
};

absl::StatusOr<Tally> TallyLog(InputFile& input, const ReadOptions& read, SymbolizerOptions symbols,
                               const TallyOptions& options);

}  // namespace tickvm
