// The states that a frame of generated code can be in. The assembler records one for every byte it
// emits, which is what lets the profiler walk the stack from any instruction.
#pragma once

#include <cstdint>

namespace tickvm::js {

// Indexes FrameRules(), of vm/code/upcalls.h.
enum class Rule : uint8_t {
  kNotCode,
  // Stubs, and functions whose frame does not yet or no longer say who they are.
  kFrameless,
  kFpPushed,
  kUnnamedFrame,
  // The identity slot is filled: stubs, built-ins, and the interpreter after a call.
  kIdentityInSlot,
  kInterpreterFrameless,
  kInterpreterFpPushed,
  kInterpreting,
  kJitFrameless,
  kJitFpPushed,
  kJitFrame,
  kEntryFrame,
};

}  // namespace tickvm::js
