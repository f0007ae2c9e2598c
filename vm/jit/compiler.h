// Compiles a function's bytecode to machine code.
#pragma once

#include "vm/code/function.h"
#include "vm/code/jit_code.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {

// Null if the code space is full, the system denies executable memory, or the function is too large
// for the CPU's jumps. Does not collect.
JitCode* CompileToMachineCode(SharedFunction& info, Effort effort);

}  // namespace tickvm::js
