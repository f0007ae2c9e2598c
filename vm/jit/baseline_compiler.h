// Compiles a function's bytecode to machine code in one pass.
#pragma once

#include "vm/jit/jit_code.h"
#include "vm/objects/function.h"

namespace tickvm::js {

// Null if the code space is full. Does not collect.
JitCode* CompileToMachineCode(Isolate& vm, FunctionInfo& info);

}  // namespace tickvm::js
