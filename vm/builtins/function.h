// Function and its prototype.
#pragma once

#include "vm/code/function.h"

namespace tickvm::js {

void InstallFunction(Isolate& vm);

}  // namespace tickvm::js
