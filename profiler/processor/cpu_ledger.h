// Shares out a thread's CPU time among its ticks, so that they add up to its CPU clock.
//
// The periodic source has blind spots: the task clock skips the kernel, and the sampler thread
// skips the host's code. The coarse CPU timer finds those. While it does, the
// time that periodic ticks leave over is held back for it. Otherwise that time, such as a page
// fault's, goes to the next tick.

#pragma once

#include <chrono>

#include <utility>
#include "profiler/signal/tick_buffer.h"
#include "tickvm/profile.h"

namespace tickvm {

class CpuLedger {
 public:
  // The most that is held back: a few of the kernel's ticks, to even out the CPU timer's luck.
  static constexpr Nanoseconds kMaxHeldBack = std::chrono::milliseconds(16);
  // CPU time after which a blind spot is taken to be over.
  static constexpr Nanoseconds kBlindSpotMemory = std::chrono::milliseconds(64);

  struct Share {
    Nanoseconds claimed;
    Nanoseconds missed;  // Came before that, and belongs to no tick.
  };

  explicit CpuLedger(Nanoseconds cpu_time = {}) : cpu_time_(cpu_time) {}

  Share Settle(const signal_safe::TickHeader& tick);

  // If the thread's clock has gone on to `cpu_time` with no tick for longer than `patience`, gives
  // up that time as missed, and returns it.
  Nanoseconds WriteOffSilence(Nanoseconds cpu_time, Nanoseconds patience);

  Nanoseconds held_back() const { return unclaimed_; }
  Nanoseconds TakeHeldBack() { return std::exchange(unclaimed_, {}); }

 private:
  Nanoseconds ClaimOf(const signal_safe::TickHeader& tick, Nanoseconds gap);

  Nanoseconds cpu_time_;
  Nanoseconds unclaimed_{};
  Nanoseconds hold_back_until_{};
};

}  // namespace tickvm
