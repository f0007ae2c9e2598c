// Function and its prototype.
#pragma once

#include "vm/code/function.h"

namespace tickvm::js {

// The function that `value` calls if `bind` made it; else null.
JSObject* BoundTarget(Value value);

void InstallFunction(Isolate& vm);

}  // namespace tickvm::js
