// Samples a blocked thread from outside, for the wall clock, without waking it.
//
// The kernel tells where a blocked thread stopped. Its stack is walked once, and that sample is
// repeated for as long as its CPU clock stands still.

#pragma once

#include "profiler/stream/stream.h"

namespace tickvm {

struct ThreadRecord;

class WaitWatch {
 public:
  explicit WaitWatch(Nanoseconds now = {}) : last_look_(now) {}

  // When it is worth looking again, for a profile with this interval.
  Nanoseconds NextLook(Nanoseconds interval) const;

  // Posts a ThreadWait if `thread` is blocked. The caller holds ProfilerLocks::threads.
  void Look(ThreadRecord& thread, Nanoseconds now);

 private:
  Nanoseconds last_look_;
  Nanoseconds cpu_time_{};
  Nanoseconds blocked_since_{};  // Zero unless the last look found the thread blocked.
};

}  // namespace tickvm
