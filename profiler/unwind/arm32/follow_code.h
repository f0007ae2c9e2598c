// Finds the rule where EXIDX has none: at an interrupted instruction, which may be in a prologue or
// an epilogue, and in a function that is marked CANTUNWIND.
//
// It follows the code forwards, without knowing any values, until the function returns or makes a
// call at which EXIDX holds. Every path gives the same rule, so the first that gets there is
// enough.

#pragma once

#include "profiler/unwind/arm32/exidx.h"
#include "profiler/unwind/arm32/instruction.h"

namespace tickvm::arm32 {

// `start` is the next instruction that the frame will run. kMissing if no path can be followed.
UnwindRule FollowCodeToCaller(const ImageReader& image, Exidx& exidx, CodePointer start,
                              Pause pause);

}  // namespace tickvm::arm32
