// Runs the calling thread one instruction at a time. x64/ and arm64/ each do it their own way.

#pragma once

#include <ucontext.h>

#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm::js {

// Runs in a signal handler before each instruction, with the context that a tick would get there.
// Returns whether to go on stepping.
using StepObserver = bool (*)(const ucontext_t& context);

// Takes SIGTRAP, or with null gives it back.
void SetStepObserver(StepObserver observer);
void StartStepping();
void StopStepping();

// A function is entered through the `entry` of the SharedFunction in kCalleeShared.
enum class Transfer : uint8_t { kNone, kCall, kCallFunction, kJumpToFunction, kPopFp, kReturn };

// What the instruction of generated code at `pc` does, told from its encoding alone.
Transfer TransferAt(Address pc);

}  // namespace tickvm::js
