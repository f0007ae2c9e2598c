// Works out from the times of a V8 log's ticks what each is worth, and where the thread waited.
//
// V8 sleeps for its interval between two samples, so they come somewhat less often than announced.
// Node blocks the sampling signal while its event loop waits, so a wait is only a gap between two
// ticks. With an interval of 1 ms, ticks at 0, 1.1, 2.2, 500 and 501.1 ms are worth 1.1 ms each,
// and the thread was idle from 3.3 to 500.

#pragma once

#include <cstdint>
#include <optional>

#include "profiler/stream/stream.h"

namespace tickvm {

class V8TickClock {
 public:
  struct Wait {
    Nanoseconds start;
    Nanoseconds length;
  };

  // If `ticks_while_waiting`, as on Windows, no gap is a wait, however long.
  V8TickClock(Nanoseconds announced_interval, bool ticks_while_waiting)
      : announced_(announced_interval), ticks_while_waiting_(ticks_while_waiting) {}

  // Returns the wait that this tick ends, if any.
  std::optional<Wait> AddTick(Nanoseconds time);

  // What one tick is worth: the mean of the gaps in which no tick is missing.
  Nanoseconds interval() const { return steps_ == 0 ? announced_ : step_time_ / steps_; }

 private:
  Nanoseconds announced_;
  bool ticks_while_waiting_;
  std::optional<Nanoseconds> last_tick_;
  Nanoseconds step_time_{};
  int64_t steps_ = 0;
};

}  // namespace tickvm
