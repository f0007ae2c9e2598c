// The number columns that all text reports share.

#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"

namespace tickvm {

// Rows with a smaller percentage are left out of trees.
inline constexpr double kCutoffPercent = 1.0;

inline double PercentOf(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) * 100 / static_cast<double>(whole);
}

inline std::string TicksColumn(uint64_t ticks) { return absl::StrFormat("  %5d  ", ticks); }

// Rounds as JavaScript's toFixed(1) does, with ties up where printf takes them to even. The only
// ties that a double can hold are odd quarters.
inline std::string PercentColumn(double percent) {
  const bool is_quarter = percent * 4 == std::floor(percent * 4);
  return absl::StrFormat("%5.1f%%  ", is_quarter ? percent + 0.01 : percent);
}

inline std::string TicksAndPercentColumns(uint64_t ticks, uint64_t whole) {
  return TicksColumn(ticks) + PercentColumn(PercentOf(ticks, whole));
}

}  // namespace tickvm
