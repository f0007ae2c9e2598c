// Every process-wide lock of the profiler. All are held across a fork, so the child finds the data
// behind them whole.

#pragma once

#include <mutex>

namespace tickvm {

// In the order in which they are taken.
struct ProfilerLocks {
  std::mutex control;     // Starting and stopping. Held while waiting for the processing thread.
  std::mutex profiles;    // Each CpuProfiler's lists.
  std::mutex backtraces;  // The tables that name backtraces.
  std::mutex loader;      // Asking the dynamic loader, whose own lock a fork does not reset.
  std::mutex threads;     // ThreadRegistry.
  std::mutex code;        // CodeTable and EventQueue.
};

extern constinit ProfilerLocks profiler_locks;

}  // namespace tickvm
