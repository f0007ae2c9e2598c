// The numbers that decide when a function is compiled, and when its JIT code is dropped.
#pragma once

#include <cstdint>

#include "vm/heap/isolate.h"

namespace tickvm::js {

// What a function may spend in the interpreter before it is compiled. Compiling takes time in
// proportion to its size, so a larger one must earn more.
constexpr int32_t BudgetFor(JitMode mode, uint32_t bytecode_size) {
  if (mode == JitMode::kNever) return INT32_MAX;
  return mode == JitMode::kAlways ? 0 : static_cast<int32_t>(1000 + bytecode_size / 4);
}

// How many lost bets its code survives. Each compilation tolerates more than the last, so a
// function whose types never settle spends ever less of its time in the compiler.
constexpr uint32_t ToleratedExits(uint32_t bytecode_size, uint16_t compilation_count) {
  return (4 + bytecode_size / 64) * compilation_count;
}

}  // namespace tickvm::js
