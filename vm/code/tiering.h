// When functions and their frames move between the tiers. vm/jit moves them.
//
// A function is compiled quickly when its calls and loop turns have used up its budget, and again
// thoroughly when they have used up that code's far larger one. A frame leaves JIT
// code when one of the code's bets fails, and comes back at the next loop header. Code that is left
// too often is dropped, and compiled again with what the interpreter has seen since.
#pragma once

#include <cstdint>

#include "vm/base/layout.h"
#include "vm/code/upcalls.h"

namespace tickvm::js {

inline constexpr int32_t kCallCost = 10;
inline constexpr int32_t kLoopTurnCost = 1;
// A frame's registers, and as many arguments again.
inline constexpr int32_t kStackBytesPerRegister = 2 * kWordSize;

}  // namespace tickvm::js
