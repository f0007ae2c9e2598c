// The measures of bench/profiler/run that need C++. Each prints its figures on one line.

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <latch>
#include <map>
#include <random>
#include <thread>

#include "platform/timers.h"
#include "profiler/events/capture.h"
#include "profiler/signal/handler.h"
#include "profiler/unwind/sample_decoder.h"
#include "tickvm/annotations.h"
#include "tickvm/backtrace.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace {

using namespace std::chrono_literals;
using tickvm::Address;
using tickvm::signal_safe::kTickSignal;
using tickvm::signal_safe::ReadClock;

template <typename Body>
double NanosecondsEach(int times, Body body) {
  const auto start = ReadClock(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < times; ++i) body();
  return static_cast<double>((ReadClock(CLOCK_THREAD_CPUTIME_ID) - start).count()) / times;
}

// Microseconds that the task clock costs for each signal to a handler that does nothing.
void EmptyHandler() {
  static volatile int signals;
  signal(kTickSignal, [](int) { signals = signals + 1; });
  const auto work = [] {
    uint64_t h = 1;
    for (int i = 0; i < 20'000'000; ++i) asm volatile("" : "+r"(h *= h + 1));
  };
  std::vector<double> costs;
  for (int i = 0; i < 15; ++i) {
    const double plain = NanosecondsEach(1, work);
    const auto clock = tickvm::platform::TaskClock::Open(gettid(), kTickSignal);
    if (!clock || !clock->Start(100us)) std::abort();
    signals = 0;
    const double sampled = NanosecondsEach(1, work);
    costs.push_back((sampled - plain) / 1000 / signals);
  }
  std::ranges::sort(costs);
  std::printf("%f\n", costs[costs.size() / 2]);
}

// For each source at 10 and 20 kHz: signals a millisecond, and ticks dropped. Samples would not do,
// since a late signal yields several.
void Rates() {
  const auto vm = tickvm::Vm::Create().value();
  const tickvm::Value work =
      vm->RunScript("n => { for (let i = 0, h = 1; i < n; i++) h = (h * 31 + i) & 0xffff; }")
          .value();
  for (const auto source :
       {tickvm::SignalSource::kTaskClock, tickvm::SignalSource::kSamplerThread}) {
    for (const auto interval : {100us, 50us}) {
      tickvm::CpuProfiler profiler;
      const tickvm::ProfileId id = profiler.Start({.interval = interval, .source = source}).value();
      const tickvm::signal_safe::SampledThread& thread = *tickvm::signal_safe::this_sampled_thread;
      const uint64_t signals_before = thread.periodic_signals;
      const double nanoseconds = NanosecondsEach(1, [&] { vm->Call(work, {5e8}).value(); });
      const uint64_t signals = thread.periodic_signals - signals_before;
      std::printf("%f %lu ", signals * 1e6 / nanoseconds,
                  profiler.Stop(id).value()->info().dropped_ticks);
    }
  }
}

// Nanoseconds for a label, and for a backtrace of 20 frames.
void Annotations() {
  const double label =
      NanosecondsEach(10'000'000, [] { const tickvm::ScopedLabel label("request", "7f3a9c21"); });
  double backtrace = 0;
  const auto vm = tickvm::Vm::Create().value();
  const tickvm::Value measure = vm->NewFunction("measure", [&](const tickvm::HostCall&) {
    backtrace = NanosecondsEach(1'000'000, [] { tickvm::Backtrace::Capture(); });
    return tickvm::Value(static_cast<int>(tickvm::Backtrace::Capture().Resolve().size()));
  });
  const tickvm::Value dive =
      vm->RunScript("(function dive(n, f) { return n > 1 ? dive(n - 1, f) : f(); })").value();
  if (vm->ToNumber(vm->Call(dive, {tickvm::Value(19), measure}).value()).value() != 20)
    std::abort();
  std::printf("%f %f\n", label, backtrace);
}

// The percentage of a core that sampling them takes, and how often they were woken.
void BlockedThreads() {
  constexpr int kThreads = 100;
  int ends[2];
  if (pipe(ends) != 0) std::abort();
  std::latch ready(kThreads);
  std::atomic<int> wakings = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] {
      tickvm::RegisterThread("blocked");
      ready.count_down();
      for (pollfd closing = {ends[0], POLLIN, 0}; poll(&closing, 1, -1) != 1;) ++wakings;
    });
  }
  ready.wait();
  tickvm::CpuProfiler profiler;
  const auto cpu = ReadClock(CLOCK_PROCESS_CPUTIME_ID);
  const auto start = ReadClock();
  const tickvm::ProfileId id = profiler.Start({.clock = tickvm::SampleClock::kWall}).value();
  sleep(3);
  if (profiler.Stop(id).value()->samples().size() < kThreads * 2900) std::abort();
  const double share = 100.0 * (ReadClock(CLOCK_PROCESS_CPUTIME_ID) - cpu) / (ReadClock() - start);
  close(ends[1]);
  threads.clear();
  std::printf("%f %d\n", share, wakings.load());
}

// Megabytes of code and data in $BIG_LIBRARY, and the most that rules for all of it ever take.
void RuleMemory() {
  tickvm::NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  if (!dlopen(getenv("BIG_LIBRARY"), RTLD_LAZY)) std::abort();
  const tickvm::AddressRange code =
      std::ranges::max(unwinder.RefreshLibraries(), {}, [](const auto& l) {
        return l.range.size();
      }).range;
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const size_t before = in_use();
  size_t most = before;
  std::mt19937_64 random(1);
  std::vector<Address> frames;
  for (int i = 0; i < 500'000; ++i) {
    tickvm::UnwindFrame frame{code.start + random() % code.size(), 16, {16}};
    frames.clear();
    unwinder.Unwind({16, {}}, tickvm::NativeUnwinder::kNoLimit, frame, frames);
    if (i % 500 == 0) most = std::max(most, in_use());
  }
  std::printf("%f %f\n", code.size() / 1e6, (most - before) / 1e6);
}

}  // namespace

// Callgrind counts the instructions inside these two.
extern "C" [[gnu::noipa]] size_t CountedOurs(tickvm::SampleDecoder& decoder,
                                             tickvm::DecodedSample& sample) {
  namespace safe = tickvm::signal_safe;
  static Address words[4096];
  const safe::WalkRequest request{&tickvm::internal::this_thread,
                                  tickvm::platform::StackOfThisThread(), safe::NativeFrames::kAll};
  decoder.Decode({words, safe::WalkStack(request, safe::Registers::Here(), words).size}, sample);
  return sample.stack.size();
}

extern "C" [[gnu::noipa]] size_t CountedLibunwind() {
  static void* frames[256];
  return unw_backtrace(frames, std::size(frames));
}

namespace {

int unwindings;

// Prints the frames that each unwinder found in one run.
template <int kDepth>
[[gnu::noipa]] void UnwindUnderDistinctFrames() {
  if constexpr (kDepth > 0) {
    volatile char locals[16 + kDepth % 4 * 16];
    UnwindUnderDistinctFrames<kDepth - 1>();
    locals[0] = locals[1];
  } else {
    tickvm::NativeUnwinder unwinder;
    unwinder.RefreshLibraries();
    tickvm::SampleDecoder decoder(unwinder);
    tickvm::DecodedSample sample;
    size_t ours = 0;
    size_t theirs = 0;
    for (int i = 0; i < unwindings; ++i) {
      ours = CountedOurs(decoder, sample);
      theirs = CountedLibunwind();
    }
    std::printf("%zu %zu\n", ours, theirs);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> measures = {
      {"empty-handler", EmptyHandler}, {"rates", Rates},
      {"annotations", Annotations},    {"blocked-threads", BlockedThreads},
      {"rule-memory", RuleMemory},     {"unwind", UnwindUnderDistinctFrames<60>}};
  if (argc > 2) unwindings = std::stoi(argv[2]);
  measures.at(argc > 1 ? argv[1] : "")();
}
