// What stands before a call can start, which Stub::kPrepareCall leaves to C++.
#pragma once

#include "vm/code/function.h"

namespace tickvm::js {

// Checks the stack, compiles what is due and handles interrupts.
Result<void> PrepareCall(Isolate& vm, SharedFunction* info);

}  // namespace tickvm::js
