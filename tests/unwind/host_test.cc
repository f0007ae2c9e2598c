// A C++ program without a VM, profiled through the public API alone.

#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <thread>

#include "gtest/gtest.h"
#include "tests/unwind/observer.h"
#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"

extern "C" {

[[gnu::noinline]] void HostBurn(int milliseconds) {
  const auto now = [] {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
  };
  for (const double end = now() + milliseconds; now() < end;) {
    for (int i = 0; i < 50'000; ++i) asm volatile("");
  }
}

[[gnu::noinline]] void HostLayOut() {
  static const tickvm::FrameName kPhase("layout");
  const tickvm::ScopedFrame frame(kPhase);
  HostBurn(600);
}

[[gnu::noinline]] void HostServe() {
  tickvm::RegisterThread("worker");
  {
    const tickvm::ScopedLabel label("request", "a1");
    HostLayOut();
  }
  HostBurn(300);
}
}

namespace unwind_test {
namespace {

// The milliseconds in samples that contain `part`, each written as "key=value;outer;inner;".
double HostTimeIn(const tickvm::Profile& profile, const std::string& part) {
  std::chrono::duration<double, std::milli> total{};
  for (const auto& sample : profile.samples()) {
    std::string text;
    for (auto stack = sample.stack; stack != tickvm::StackId::kEmpty;
         stack = profile[stack].caller) {
      text.insert(0, profile[profile[profile[stack].frame].function].name + ";");
    }
    for (const tickvm::Label& label : profile[sample.labels]) {
      text.insert(0, label.key + "=" + label.value + ";");
    }
    if (text.find(part) != std::string::npos) total += sample.weight;
  }
  return total.count();
}

TEST(HostTest, AThreadsFramesAndLabelsMakeARightFlameGraph) {
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({}).value();
  std::thread(HostServe).join();
  const tickvm::Profile profile = *profiler.Stop(id).value();
  EXPECT_NEAR(HostTimeIn(profile, ";HostServe;HostLayOut;layout;HostBurn;"), 600, 90);
  EXPECT_NEAR(HostTimeIn(profile, ";HostServe;HostBurn;"), 300, 90);
  EXPECT_NEAR(HostTimeIn(profile, "request=a1;"), 600, 90);
  EXPECT_LT(HostTimeIn(profile, "(incomplete"), 30);
}

TEST(HostTest, APluginIsRebuiltInPlaceAndReloaded) {
  const std::string path = testing::TempDir() + "tickvm-reload-" + std::to_string(getpid()) + ".so";
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({}).value();
  // A peek ends a batch, however seldom a busy machine runs the processing thread.
  static std::function<void()> end_batch;
  end_batch = [&] { profiler.Peek(id).IgnoreError(); };
  for (const char* build : {"largeOld", "anonymousNew", "anonymousOld"}) {
    std::filesystem::copy_file(PathOfLibrary(build), path,
                               std::filesystem::copy_options::overwrite_existing);
    void* const plugin = dlopen(path.c_str(), RTLD_NOW);
    FunctionOf<void(void (*)())>(plugin, "Run")([] {
      for (int part = 0; part < 10; ++part) {
        if (part > 0) end_batch();
        HostBurn(50);
      }
    });
    dlclose(plugin);
  }
  std::filesystem::remove(path);
  const tickvm::Profile profile = *profiler.Stop(id).value();
  // The batch in which one took another's place has no names, so a build may only come out short.
  for (const auto& [name, spent] : {std::pair(";Run;Old", 1000), std::pair(";Run;New", 500)}) {
    EXPECT_GT(HostTimeIn(profile, name), spent / 2) << name;
    EXPECT_LT(HostTimeIn(profile, name), spent + 30) << name;
  }
}

}  // namespace
}  // namespace unwind_test
