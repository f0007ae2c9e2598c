// The kernel's two sources of signals for one thread. Neither makes a blocking call fail: the task
// clock fires only in user mode, and the CPU timer only on the way back to it.

#pragma once

#include <time.h>

#include <optional>

#include "profiler/signal/handler.h"
#include "profiler/stream/stream.h"

namespace tickvm {

// Returns a descriptor for a stopped task clock, or -1 if the kernel refuses. Thread 0 is the
// caller. The first one in the system takes many milliseconds, while the kernel patches itself.
int OpenTaskClock(ThreadId thread);

class ThreadTimers {
 public:
  ThreadTimers(signal_safe::SampledThread& thread, ThreadId id, clockid_t cpu_clock);
  ThreadTimers(const ThreadTimers&) = delete;
  ThreadTimers& operator=(const ThreadTimers&) = delete;
  // No signal is sent afterwards, though one may be pending.
  ~ThreadTimers();

  // Afterwards SampledThread::has_task_clock tells whether the thread needs the sampler thread.
  void Configure(Nanoseconds interval, bool want_task_clock);

  // In the child of a fork: lets go of the parent's timers without stopping them.
  void Disown();

 private:
  void SuspendRetuning();
  void CloseTaskClock();

  signal_safe::SampledThread& thread_;
  const ThreadId id_;
  int task_clock_ = -1;
  std::optional<timer_t> cpu_timer_;
};

}  // namespace tickvm
