// Compiles a function's bytecode to machine code in one pass.
#pragma once

#include "vm/code/function.h"
#include "vm/code/jit_code.h"

namespace tickvm::js {

// Null if the code space is full, the system denies executable memory, or the function is too large
// for the CPU's jumps. Does not collect.
JitCode* CompileToMachineCode(Isolate& vm, SharedFunction& info);

}  // namespace tickvm::js
