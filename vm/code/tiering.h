// Moves functions and their frames between the tiers.
//
// A function is compiled when its calls and loop turns have used up its budget. A frame leaves JIT
// code when one of the code's bets fails, and comes back at the next loop header. Code that is left
// too often is dropped, and compiled again with what the interpreter has seen since.
#pragma once

#include <cstdint>

#include "vm/code/function.h"

namespace tickvm::js {

inline constexpr int32_t kCallCost = 10;
inline constexpr int32_t kLoopTurnCost = 1;
// A frame's registers, and as many arguments again.
inline constexpr int32_t kStackBytesPerRegister = 2 * kWordSize;

// For a function whose bytecode is ready.
void StartInterpreting(SharedFunction& info);

// Generated code calls these. The first checks the stack, compiles what is due and handles
// interrupts. The others may change where their caller's frame goes on.
Result<void> PrepareCall(Isolate& vm, SharedFunction* info);
Result<Value> AttendToLoop(Isolate& vm, Arguments args);
Result<Value> LeaveJitCode(Isolate& vm, Arguments args);

}  // namespace tickvm::js
