// Keeps the profiler's signal handlers in front of the program's, and takes them away again.
//
// Guarded by ProfilerLocks::threads.

#pragma once

namespace tickvm {

// Each choice includes those before it.
enum class HandledSignals { kNone, kTicks, kTicksAndFatal };

// Before giving up ticks, stop their sources.
void SetHandledSignals(HandledSignals handled);

// Wraps the actions that the program has installed since.
void RenewSignalHandlers();

// Whether the tick signal has had to be won back from the program since the last call.
bool TickSignalWasTaken();

}  // namespace tickvm
