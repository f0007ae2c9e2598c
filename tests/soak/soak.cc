// Leaves a rotating 10 kHz profile on while threads and VMs come and go, and make and collect code.
// Checks every result, every sample's names, that all CPU time is accounted for and, in a run of a
// minute or more, that memory is flat.
//
// Usage: soak SECONDS

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/sampler/support/stacks.h"
#include "tests/sampler/support/toy_vm.h"
#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr tickvm::JitMode kWorkers[] = {tickvm::JitMode::kWhenHot, tickvm::JitMode::kWhenHot,
                                        tickvm::JitMode::kAlways, tickvm::JitMode::kNever};
constexpr int kScriptsPerVm = 600;
constexpr int kScriptsPerCollection = 25;
constexpr auto kInterval = 100us;
constexpr auto kRotationPeriod = 250ms;

// Every `$` becomes the script's number. Whatever that is, the result is kResult.
constexpr char kScript[] = R"((function job_$() {
  class Item_$ { constructor(key) { this.key = key; this.text = `item ${key} of $`; } }
  function* items_$(count) { for (let i = 0; i < count; i++) yield new Item_$(i * 7919 % count); }
  function mix_$(h, key) { for (let i = 0; i < 20; i++) h = (h * 31 + key) & 0xffff; return h; }
  function fail_$(item) { throw item; }
  const sorted = [...items_$(500)].sort(function compare_$(a, b) { return a.key - b.key; });
  let h = 1;
  for (const item of JSON.parse(JSON.stringify(sorted))) {
    if (/^item \d*0 of $/.test(item.text)) try { fail_$(item); } catch { h++; }
    h = mix_$(h, item.key);
  }
  (globalThis.kept ??= [])[$ % 40] = sorted;
  return h;
})())";

constexpr int ExpectedResult() {
  int h = 1;
  for (int key = 0; key < 500; ++key) {
    h += key % 10 == 0;
    for (int i = 0; i < 20; ++i) h = (h * 31 + key) & 0xffff;
  }
  return h;
}
constexpr int kResult = ExpectedResult();

void Require(bool holds, const std::string& otherwise) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", otherwise.c_str());
  std::_Exit(EXIT_FAILURE);
}

double ResidentMegabytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages * getpagesize()) / 1e6;
}

struct Work {
  std::atomic<uint64_t> scripts = 0;
  std::atomic<uint64_t> vms = 0;
  std::atomic<double> cpu_milliseconds = 0;
};

void RunOneVm(tickvm::JitMode jit, Clock::time_point end, Work& work) {
  tickvm::RegisterThread("worker");
  auto vm = tickvm::Vm::Create({.jit = jit}).value();
  for (int i = 1; i <= kScriptsPerVm && Clock::now() < end; ++i) {
    const std::string number = absl::StrCat(++work.scripts);
    const tickvm::ScopedLabel label("script", number);
    const absl::StatusOr<tickvm::Value> result =
        vm->RunScript(absl::StrReplaceAll(kScript, {{"${", "${"}, {"$", number}}), number + ".js");
    Require(result.ok() && *result == kResult, "a wrong result: " + result.status().ToString());
    if (i % kScriptsPerCollection == 0) vm->CollectGarbage();
  }
  vm.reset();
  ++work.vms;
  work.cpu_milliseconds += toy::ThreadCpuMilliseconds();
}

class Auditor {
 public:
  void Check(const tickvm::Profile& profile) {
    const tickvm::Profile::Info& info = profile.info();
    Require(end_.value_or(info.start) == info.start, "a gap between two periods");
    end_ = info.end;
    Require(info.unresolved_ticks == 0, "a tick in unknown code");
    dropped_ += info.dropped_ticks;
    for (const tickvm::Profile::Sample& sample : profile.samples()) {
      if (profile[sample.track].name != "worker") continue;
      CheckNames(profile, sample);
      ++ticks_;
      sampled_ += sample.weight;
    }
    megabytes_.push_back(ResidentMegabytes());
  }

  void Conclude(const Work& work, std::chrono::seconds length) const {
    const double accounted = Milliseconds(sampled_ + dropped_ * kInterval).count();
    const double early = MedianOfQuarter(1);
    const double late = MedianOfQuarter(3);
    std::printf("%lu scripts in %lu VMs; %lu ticks in %zu periods, %lu unfinished, %lu dropped\n",
                work.scripts.load(), work.vms.load(), ticks_, megabytes_.size(), unfinished_,
                dropped_);
    std::printf("%.0f of %.0f ms of CPU time accounted for\n", accounted,
                work.cpu_milliseconds.load());
    std::printf("resident: %.1f MB in the second quarter, %.1f MB in the last\n", early, late);
    std::fflush(stdout);
    // A thread's time after its last tick is in no sample.
    Require(
        std::abs(accounted - work.cpu_milliseconds) < work.cpu_milliseconds / 20 + 25.0 * work.vms,
        "CPU time went missing");
    // The dynamic loader's resolver, which runs once for each symbol, cannot be unwound.
    Require(unfinished_ < 100 + ticks_ / 1000, "too many stacks were unfinished");
    Require(length < 1min || late < early * 1.2, "memory grew");
  }

 private:
  void CheckNames(const tickvm::Profile& profile, const tickvm::Profile::Sample& sample) {
    for (auto id = sample.stack; id != tickvm::StackId::kEmpty; id = profile[id].caller) {
      const tickvm::Profile::Function& function = profile[profile[profile[id].frame].function];
      unfinished_ += function.name.starts_with("(incomplete");
      if (function.kind != tickvm::FunctionKind::kScript) continue;
      const std::vector<tickvm::Label>& labels = profile[sample.labels];
      if (labels.empty() || profile[function.script].url != labels[0].value + ".js") {
        Require(false, "a wrong stack: " + toy::StackText(profile, sample.stack));
      }
    }
  }

  double MedianOfQuarter(size_t quarter) const {
    const size_t size = megabytes_.size() / 4;
    std::vector<double> part(&megabytes_[quarter * size], &megabytes_[quarter * size] + size);
    std::ranges::sort(part);
    return part.empty() ? 0 : part[size / 2];
  }

  std::optional<tickvm::Nanoseconds> end_;
  uint64_t ticks_ = 0;
  uint64_t dropped_ = 0;
  uint64_t unfinished_ = 0;
  tickvm::Nanoseconds sampled_{};
  std::vector<double> megabytes_;
};

}  // namespace

int main(int argc, char** argv) {
  int seconds = 0;
  Require(argc == 2 && absl::SimpleAtoi(argv[1], &seconds), "usage: soak SECONDS");
  const std::chrono::seconds length(seconds);

  Auditor auditor;
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id =
      profiler
          .Start({.interval = kInterval,
                  .rotation_period = kRotationPeriod,
                  .on_rotation = [&](const tickvm::Profile& period) { auditor.Check(period); },
                  .log_path = "/dev/null"})
          .value();
  Work work;
  {
    std::vector<std::jthread> workers;
    for (const tickvm::JitMode jit : kWorkers) {
      workers.emplace_back([jit, end = Clock::now() + length, &work] {
        while (Clock::now() < end) std::thread(RunOneVm, jit, end, std::ref(work)).join();
      });
    }
  }
  auditor.Check(*profiler.Stop(id).value());
  auditor.Conclude(work, length);
}
