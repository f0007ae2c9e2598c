// Tells --trace-deopt and the profiler where a frame left JIT code, and why.
#pragma once

#include "vm/code/frames.h"
#include "vm/code/jit_code.h"

namespace tickvm::js {

// `frame` is the innermost of the interpreted ones by now. Does not collect.
void ReportExit(Isolate& vm, const FrameIterator& frame, const JitCode& code, const Site& site);

}  // namespace tickvm::js
