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

  const Nanoseconds claimed = ClaimOf(tick, gap);
  unclaimed_ -= claimed;
  return {claimed, missed};
}

Nanoseconds CpuLedger::ClaimOf(const signal_safe::TickHeader& tick, Nanoseconds gap) {
  const bool in_blind_spot = tick.kind == signal_safe::TickKind::kBlindSpot;
  const Nanoseconds own_period = std::min(tick.period, unclaimed_);
  // This source measures the time in its blind spot, so there is no luck to even out.
  if (tick.source == SignalSource::kPosixThread) return in_blind_spot ? own_period : unclaimed_;

  if (in_blind_spot) hold_back_until_ = cpu_time_ + kBlindSpotMemory;
  const Nanoseconds keep = cpu_time_ < hold_back_until_ ? kMaxHeldBack : Nanoseconds::zero();
  return std::max(own_period, std::min(gap, unclaimed_ - keep));
}

Nanoseconds CpuLedger::WriteOffSilence(Nanoseconds cpu_time, Nanoseconds patience) {
  if (cpu_time - cpu_time_ <= patience) return {};
  return cpu_time - std::exchange(cpu_time_, cpu_time);
}

}  // namespace tickvm
