// What functions and their frames need of the layers above them, which define these.
#pragma once

#include "vm/code/function.h"
#include "vm/heap/isolate_data.h"

namespace tickvm::js {

// Defined in vm/runtime/routine_table.cc.
void InstallRoutines(IsolateData& vm);

// Defined in vm/jit/tier_up.cc.

// For a function whose bytecode is ready.
void StartInterpreting(SharedFunction& info);
// Gives the function JIT code, or better code, if it has used up its budget.
void CompileIfHot(Isolate& vm, SharedFunction& info);
// The interpreter calls this at a loop's header. The frame goes on in JIT code if there is any.
Result<Value> AttendToLoop(Isolate& vm, Arguments args);

// Defined in vm/jit/exits.cc.

// JIT code calls this to have its frame go on in the interpreter.
Result<Value> LeaveJitCode(Isolate& vm, Arguments args);

}  // namespace tickvm::js
