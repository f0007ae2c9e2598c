// The globals that Node has beyond the language's. Each is an accessor until it is first used.
#pragma once

#include "tools/tickvm/library.h"

namespace shell {

absl::Status InstallGlobals(Library& library);

// For --expose-gc.
absl::Status InstallGc(Vm& vm);

}  // namespace shell
