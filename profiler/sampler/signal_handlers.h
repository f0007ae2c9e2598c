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

// Holds back the calling thread's signals.
class SignalsBlocked {
 public:
  SignalsBlocked();
  explicit SignalsBlocked(int only);
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_;
};

}  // namespace tickvm
