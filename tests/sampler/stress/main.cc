// Sixteen threads at a time start and stop overlapping profiles, make and move code, block and
// exit. It is meant for the sanitizers: see ../sanitize.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <random>
#include <thread>
#include <vector>

#include "tests/sampler/support/toy_vm.h"
#include "tickvm/backtrace.h"
#include "tickvm/cpu_profiler.h"

namespace {

using namespace std::chrono_literals;

constexpr int kThreads = 16;
constexpr int kLivesPerThread = 6;

std::atomic<int> failures = 0;
std::atomic<size_t> samples = 0;

void Check(bool ok, const char* what) {
  if (ok) return;
  std::fprintf(stderr, "failed: %s\n", what);
  ++failures;
}

tickvm::ProfileOptions RandomOptions(std::mt19937& random) {
  tickvm::ProfileOptions options{.interval = 250us * (1 + random() % 4), .outer_frames = false};
  if (random() % 4 == 0) {
    options.clock = tickvm::SampleClock::kWall;
    options.interval = 100ms;  // Under a sanitizer, faster ticks of every thread would pile up.
  }
  if (random() % 8 == 0) options.source = tickvm::SignalSource::kSamplerThread;
  if (random() % 16 == 0) options.source = tickvm::SignalSource::kPosixThread;
  if (random() % 4 == 0) options.keep_last = std::max<tickvm::Nanoseconds>(20ms, options.interval);
  if (random() % 4 == 0) options.log_path = "/dev/null";
  if (random() % 4 == 0) {
    options.rotation_period = std::max<tickvm::Nanoseconds>(10ms, options.interval);
    options.on_rotation = [](const tickvm::Profile& part) { samples += part.samples().size(); };
  }
  return options;
}

void Live(tickvm::CpuProfiler& profiler, unsigned seed) {
  std::mt19937 random(seed);
  tickvm::RegisterThread("stress " + std::to_string(seed));
  toy::Vm vm;
  const tickvm::ProfileId id = profiler.Start(RandomOptions(random)).value();
  for (int i = 0; i < 10; ++i) {
    const std::string name = "f" + std::to_string(random());
    toy::Vm::Function function = vm.Compile(name);
    const tickvm::ScopedLabel label("function", name);
    const tickvm::ScopedMarker marker("run", {.with_stack = true});
    tickvm::Backtrace backtrace;
    vm.Run(function, {.depth = 5, .spins = 500'000, .host = [&] {
                        backtrace = tickvm::Backtrace::Capture();
                        usleep(random() % 500);
                      }});
    vm.Move(function);
    vm.Delete(function);
    Check(backtrace.Resolve().back().function == name, "a backtrace has its function");
  }
  if (random() % 2 == 0) Check(profiler.Peek(id).ok(), "Peek");
  // Some threads leave their profile running.
  if (random() % 16 == 0) return;
  const auto profile = profiler.Stop(id);
  Check(profile.ok() && profiler.Delete(id), "Stop and Delete");
  if (profile.ok()) samples += (*profile)->samples().size();
}

}  // namespace

int main() {
  {
    tickvm::CpuProfiler profiler;
    std::vector<std::jthread> threads;
    for (int i = 0; i < kThreads; ++i) {
      threads.emplace_back([&profiler, i] {
        for (int life = 0; life < kLivesPerThread; ++life) {
          std::thread(Live, std::ref(profiler), i * kLivesPerThread + life).join();
        }
      });
    }
  }
  Check(samples > 0, "there were samples");
  std::printf("%zu samples, %d failures\n", samples.load(), failures.load());
  return failures != 0;
}
