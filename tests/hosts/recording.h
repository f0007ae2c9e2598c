// What the tests of this folder share. They live outside the namespace tickvm, whose C++ frames a
// profile hides.

#pragma once

#include <chrono>
#include <utility>

#include "absl/functional/function_ref.h"
#include "platform/signal_safe.h"
#include "tests/sampler/support/stacks.h"
#include "tickvm/cpu_profiler.h"

namespace hosts {

using namespace std::chrono_literals;
using tickvm::Profile;
using toy::TimeIn;

inline Profile Record(tickvm::ProfileOptions options, absl::FunctionRef<void()> work) {
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start(std::move(options)).value();
  work();
  return *profiler.Stop(id).value();
}

inline void RepeatFor(std::chrono::nanoseconds cpu_time, absl::FunctionRef<void()> work) {
  const auto now = [] { return tickvm::platform::ReadClock(CLOCK_THREAD_CPUTIME_ID); };
  for (const auto end = now() + cpu_time; now() < end;) work();
}

inline void Burn(std::chrono::nanoseconds cpu_time) {
  RepeatFor(cpu_time, [] {
    for (int i = 0; i < 100'000; ++i) asm volatile("");
  });
}

}  // namespace hosts
