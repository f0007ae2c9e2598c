// The common case of forEach, map and their kin as bytecode, which the JIT inlines along with the
// callback. It takes an array, a function, and for `reduce` an initial value.
#pragma once

#include "vm/code/function.h"

namespace tickvm::js {

// For a built-in that IsArrayLoop(). Returns false if there is no room. Does not collect.
bool TryGiveBytecode(SharedFunction& builtin);

}  // namespace tickvm::js
