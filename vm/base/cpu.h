// Which CPU code is generated for, and the one thing that frames must know of it.
#pragma once

// The linter sets this itself, to read the other CPU's assembler.
#ifndef TICKVM_TARGET_ARM64
#if defined(__aarch64__)
#define TICKVM_TARGET_ARM64 1
#else
#define TICKVM_TARGET_ARM64 0
#endif
#endif

namespace tickvm::js {

// The stack pointer is a multiple of this many words at every instruction.
inline constexpr int kStackAlignmentWords = TICKVM_TARGET_ARM64 ? 2 : 1;

}  // namespace tickvm::js
