// What a profile that is left on at 10 ms costs a busy thread, in percent of a core. Prints the
// figure for the default source once its first audit is over, then for the task clock.
//
// The cost is too small to show in a program's run time. So the thread reads the clock in a loop
// and adds up the short gaps, which are the interrupts and signals. To that is added the CPU time
// of the profiler's threads, and the same measure without the profiler is taken off.

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "platform/signal_safe.h"
#include "tickvm/cpu_profiler.h"

namespace {

using namespace std::chrono_literals;
using tickvm::Nanoseconds;
using tickvm::SignalSource;
using tickvm::platform::ReadClock;

constexpr int kRounds = 3;
constexpr Nanoseconds kWarmUp = 3s;
constexpr Nanoseconds kMeasured = 3s;
// A longer gap is another process's turn.
constexpr Nanoseconds kShortestGap = 1us;
constexpr Nanoseconds kLongestGap = 300us;

Nanoseconds CpuOfOtherThreads() {
  return ReadClock(CLOCK_PROCESS_CPUTIME_ID) - ReadClock(CLOCK_THREAD_CPUTIME_ID);
}

[[gnu::noinline]] double PercentLost(Nanoseconds length) {
  Nanoseconds lost = -CpuOfOtherThreads();
  Nanoseconds ran{};
  for (Nanoseconds before = ReadClock(); ran < length;) {
    const Nanoseconds gap = ReadClock() - before;
    before += gap;
    if (gap > kLongestGap) continue;
    ran += gap;
    if (gap > kShortestGap) lost += gap;
  }
  return 100.0 * (lost + CpuOfOtherThreads()) / ran;
}

double PercentLostTo(SignalSource source, SignalSource expected) {
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({.interval = 10ms, .source = source}).value();
  PercentLost(source == SignalSource::kAutomatic ? kWarmUp : kWarmUp / 3);
  const double percent = PercentLost(kMeasured);
  if (!profiler.Stop(id).value()->info().sources.contains(expected)) {
    std::fprintf(stderr, "no sample came from the %s\n", SignalSourceName(expected).data());
    std::exit(1);
  }
  return percent;
}

}  // namespace

int main() {
  double automatic = 0;
  double task_clock = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double machine = PercentLost(kMeasured);
    automatic += PercentLostTo(SignalSource::kAutomatic, SignalSource::kCpuTimer) - machine;
    task_clock += PercentLostTo(SignalSource::kTaskClock, SignalSource::kTaskClock) - machine;
  }
  std::printf("%f %f\n", automatic / kRounds, task_clock / kRounds);
}
