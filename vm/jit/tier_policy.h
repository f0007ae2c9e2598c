// The numbers that decide when a function is compiled, what is inlined, and when code is dropped.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/heap/isolate.h"

namespace tickvm::js {

// A thorough compilation also inlines, and carries what it knows around loops.
enum class Effort : bool { kQuick, kThorough };

// What a function may spend in the interpreter before it is compiled. Compiling takes time in
// proportion to its size, so a larger one must earn more.
constexpr int32_t BudgetFor(JitMode mode, uint32_t bytecode_size) {
  if (mode == JitMode::kNever) return INT32_MAX;
  if (mode == JitMode::kEager) return 25;
  return mode == JitMode::kAlways ? 0 : static_cast<int32_t>(1000 + bytecode_size / 4);
}

// Likewise, before it is compiled thoroughly.
constexpr int32_t BudgetOfQuickCode(uint32_t bytecode_size) {
  return static_cast<int32_t>(std::min<uint64_t>(60'000 + uint64_t{bytecode_size} * 20, INT32_MAX));
}

// Each pass but the last only finds out about loops and escaping objects. The latter may take two
// more.
inline constexpr int kMostPasses = 3;

// Code that has never run is left out, until that has cost the function too many compilations.
constexpr bool LeavesOutUnexplored(JitMode mode, Effort effort, uint16_t drop_count) {
  return effort == Effort::kThorough ? drop_count < 8 : drop_count < 2 && mode != JitMode::kAlways;
}

// How many lost bets its code survives. Each compilation tolerates more than the last, so a
// function whose types never settle spends ever less of its time in the compiler.
constexpr uint32_t ToleratedExits(uint32_t bytecode_size, uint16_t drop_count) {
  return (4 + bytecode_size / 64) * (drop_count + 1);
}

// Code that checks its cache entries together is lost with any one of them. After so many losses,
// each is checked where it is used.
inline constexpr int kMostTimesOutdated = 2;

// Sizes are of bytecode. A callee that is hardly larger than a call is always worth it; a larger
// one only if it is hot itself, and while the caller has not grown much.
constexpr bool IsWorthInlining(uint32_t size, bool is_hot, uint32_t inlined_so_far) {
  if (size <= 240) return inlined_so_far < 12'000;
  return is_hot && size <= 1400 && inlined_so_far + size < 5000;
}
// A function is inlined in itself until so many of its calls share a frame.
inline constexpr int kMostCopiesInFrame = 2;
// A method call may be inlined for up to so many methods.
inline constexpr size_t kMostChoices = 6;

}  // namespace tickvm::js
