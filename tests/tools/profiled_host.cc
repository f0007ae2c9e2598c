// A correct host that profiles a few threads, for checkers to find nothing in.

#include <chrono>
#include <cstdio>
#include <ctime>
#include <thread>

#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"

namespace {

void WorkAndWait() {
  tickvm::RegisterThread("worker");
  const tickvm::FrameName name("work");
  const tickvm::ScopedFrame frame(name);
  const tickvm::ScopedLabel label("key", "value");
  const tickvm::ScopedMarker marker("marker", {.with_stack = true});
  for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 5; std::clock() < end;) {
    for (int i = 0; i < 10'000; ++i) asm volatile("");
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
}

}  // namespace

int main() {
  for (const auto clock : {tickvm::SampleClock::kCpu, tickvm::SampleClock::kWall}) {
    tickvm::CpuProfiler profiler;
    const tickvm::ProfileId id = profiler.Start({.clock = clock}).value();
    {
      const std::jthread other(WorkAndWait);
      WorkAndWait();
      profiler.Peek(id).IgnoreError();
    }
    if (profiler.Stop(id).value()->samples().empty()) return 1;
  }
  std::puts("profiled");
}
