#include "profiler/processor/cpu_ledger.h"

#include <algorithm>
#include <utility>

namespace tickvm {

CpuLedger::Share CpuLedger::Settle(const signal_safe::TickHeader& tick) {
  Nanoseconds gap = tick.cpu_time - std::exchange(cpu_time_, tick.cpu_time);
  if (tick.follows_drop) gap = std::min(gap, tick.period);  // The rest has been counted.
  Nanoseconds missed{};
  if (gap > 2 * tick.period + kMaxLateness) missed = std::exchange(gap, tick.period) - tick.period;
  unclaimed_ += gap;

  if (tick.source == signal_safe::TickSource::kBlindSpot) {
    hold_back_until_ = cpu_time_ + kBlindSpotMemory;
  }
  const Nanoseconds keep = cpu_time_ < hold_back_until_ ? kMaxHeldBack : Nanoseconds::zero();
  const Nanoseconds claimed =
      std::max(std::min(tick.period, unclaimed_), std::min(gap, unclaimed_ - keep));
  unclaimed_ -= claimed;
  return {claimed, missed};
}

}  // namespace tickvm
