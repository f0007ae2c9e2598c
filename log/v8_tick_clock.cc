#include "log/v8_tick_clock.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace tickvm {

std::optional<V8TickClock::Wait> V8TickClock::AddTick(Nanoseconds time) {
  const std::optional<Nanoseconds> last =
      std::exchange(last_tick_, std::max(time, last_tick_.value_or(time)));
  if (!last || time <= *last) return std::nullopt;
  const Nanoseconds gap = time - *last;
  // A sleep overshoots by a fixed time on Linux, and by up to half its length on macOS. One missing
  // tick makes a gap longer than either.
  const Nanoseconds longest_step = announced_ * 7 / 4 + std::chrono::microseconds(100);
  if (gap > longest_step && !ticks_while_waiting_)
    return Wait{*last + interval(), gap - interval()};
  // A shorter gap follows a signal that was held up, and says nothing of the sampler's pace.
  if (gap >= announced_) {
    step_time_ += gap;
    ++steps_;
  }
  return std::nullopt;
}

}  // namespace tickvm
