#pragma once

#include "tickvm/profiler_types.h"

namespace tickvm {

// The bounds of the calling thread's stack. Empty if the system will not say.
AddressRange StackOfThisThread();

}  // namespace tickvm
