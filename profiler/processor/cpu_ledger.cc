#include "profiler/processor/cpu_ledger.h"

#include <algorithm>
#include <utility>
#include "profiler/signal/handler.h"

namespace tickvm {

CpuLedger::Share CpuLedger::Settle(const signal_safe::TickHeader& tick) {
  // A silence may have been written off just after this tick was taken.
  const Nanoseconds now = std::max(tick.cpu_time, cpu_time_);
  Nanoseconds gap = now - std::exchange(cpu_time_, now);
  Nanoseconds missed{};
  if (gap > (tick.follows_drop ? tick.period : 2 * tick.period + signal_safe::kMaxLateness)) {
    missed = std::exchange(gap, tick.period) - tick.period;
  }
  unclaimed_ += gap;

  if (tick.kind == signal_safe::TickKind::kBlindSpot) {
    hold_back_until_ = cpu_time_ + kBlindSpotMemory;
  }
  const Nanoseconds keep = cpu_time_ < hold_back_until_ ? kMaxHeldBack : Nanoseconds::zero();
  const Nanoseconds claimed =
      std::max(std::min(tick.period, unclaimed_), std::min(gap, unclaimed_ - keep));
  unclaimed_ -= claimed;
  return {claimed, missed};
}

Nanoseconds CpuLedger::WriteOffSilence(Nanoseconds cpu_time, Nanoseconds patience) {
  if (cpu_time - cpu_time_ <= patience) return {};
  return cpu_time - std::exchange(cpu_time_, cpu_time);
}

}  // namespace tickvm
