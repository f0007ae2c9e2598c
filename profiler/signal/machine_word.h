// The terms that every CPU's Registers have in common.

#pragma once

#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm::signal_safe {

// What a register or a stack slot of this process holds. On a 32-bit CPU it is half an Address.
using Word = uintptr_t;
inline constexpr Address kWordSize = sizeof(Word);

// How a frame came to be stopped at its pc.
enum class Pause : uint8_t {
  kInCall,
  kInterrupted,         // At any instruction, so perhaps in a prologue or an epilogue.
  kInterruptedInThumb,  // The same, in 32-bit ARM's second instruction set.
};

// What is known only of the innermost frame, beyond its pc, sp and fp. Zero is an unknown value.
struct Interruption {
  Word link = 0;      // The link register, which holds the return address until that is saved.
  Word thumb_fp = 0;  // r7 on 32-bit ARM, which Thumb code has for a frame pointer.
  Pause pause = Pause::kInCall;
};

}  // namespace tickvm::signal_safe
