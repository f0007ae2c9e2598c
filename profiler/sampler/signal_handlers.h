// Installs the profiler's signal handlers, and puts back what was there.
//
// Guarded by ProfilerLocks::control.

#pragma once

#include <signal.h>

namespace tickvm {

// Either does nothing if it is so already. Before removing the SIGPROF handler, stop its sources.
void SetProfilingHandler(bool installed);
void SetFatalSignalHandlers(bool installed);

// Lets the calling thread handle a signal even after it has overflowed its stack.
void EnsureAlternateSignalStack();

}  // namespace tickvm
