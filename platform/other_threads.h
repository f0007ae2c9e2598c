// What can be learned of this process's threads without their help.

#pragma once

#include <time.h>

#include <string>
#include <vector>

#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Empty if the system will not say.
std::vector<ThreadId> ListThreads();

// These are safe for a thread that has exited, or is about to.
clockid_t CpuClockOfThread(ThreadId thread);
std::string NameOfThread(ThreadId thread);
// `anchor` is what StackAnchorOfThisThread gave on that thread. Empty if the system will not say.
AddressRange StackOfThread(ThreadId thread, Address anchor);

}  // namespace tickvm::platform
