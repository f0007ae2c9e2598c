// Estimates are held to the heap's own exact counter, or to sizes that the test states. Each rests
// on at least 10,000 samples, so its tolerance of 5% is five standard deviations.

#include "tickvm/heap_profiler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/api/fixture.h"
#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/export.h"

namespace tickvm {
namespace {

using testing::HasSubstr;

constexpr HeapKind kLive = HeapKind::kLive;
constexpr HeapKind kAllocated = HeapKind::kAllocated;

// Empty members match anything.
struct Where {
  std::string function{};  // Anywhere on the stack.
  std::string type{};
};

bool Matches(const Profile& profile, const Profile::Sample& sample, const Where& where) {
  if (!where.type.empty() && profile[sample.labels].back().value != where.type) return false;
  for (StackId stack = sample.stack; stack != StackId::kEmpty; stack = profile[stack].caller) {
    if (profile[profile[profile[stack].frame].function].name == where.function) return true;
  }
  return where.function.empty();
}

double Bytes(const Profile& profile, HeapKind kind, const Where& where = {}) {
  int64_t bytes = 0;
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.Is(kind) && Matches(profile, sample, where)) bytes += sample.bytes();
  }
  return static_cast<double>(bytes);
}

auto Within5PercentOf(double exact) { return testing::DoubleNear(exact, exact / 20); }

class HeapProfilerTest : public VmTest {
 protected:
  double ExactBytesOf(std::string source) {
    const uint64_t before = vm_->heap_statistics().allocated_bytes;
    Run(std::move(source));
    return static_cast<double>(vm_->heap_statistics().allocated_bytes - before);
  }

  Profile Finish(HeapProfileId id) {
    vm_->CollectGarbage();
    return profiler_.Stop(id).value();
  }

  Profile Record(uint64_t interval, std::string source) {
    const HeapProfileId id = profiler_.Start({.interval = interval, .outer_frames = false}).value();
    Run(std::move(source));
    return Finish(id);
  }

  HeapProfiler profiler_;
};

class HeapTiersTest : public HeapProfilerTest, public testing::WithParamInterface<JitMode> {
 protected:
  void SetUp() override { Restart({.jit = GetParam()}); }
};

INSTANTIATE_TEST_SUITE_P(Tiers, HeapTiersTest, testing::Values(JitMode::kNever, JitMode::kAlways));

TEST_P(HeapTiersTest, EstimatesEachPartOfAPeriodicPattern) {
  Run(R"(var sink;
         class Point { constructor(x) { this.x = x; } }
         function objects(i) { sink = {a: i, b: i}; sink = new Point(i); sink = {}; }
         function arrays(i) { sink = [i, i, i, i, i, i]; sink = []; }
         function closures(i) { sink = () => i; sink = () => sink; }
         function strings(i, a, b) { sink = a + a; sink = b + b; sink = a + b; sink = b + a; }
         function builtins(i, a, b) { sink = b.toUpperCase(); sink = b.repeat(3); }
         function repeat(count, ...parts) {
           for (let i = 0; i < count; i++) {
             for (let j = 0; j < parts.length; j++) parts[j](i, 'abcde', 'a string of some thirty letters');
           }
         }
         repeat(1000, objects, arrays, closures, strings, builtins);)");
  std::map<std::string, double> exact;
  for (const char* part : {"objects", "arrays", "closures", "strings", "builtins"}) {
    exact[part] = ExactBytesOf(absl::StrCat("repeat(50000, ", part, ")"));
    ASSERT_GT(exact[part], 10'000 * 512);
  }
  const Profile profile =
      Record(512, "repeat(50000, objects, arrays, closures, strings, builtins)");
  for (const auto& [part, bytes] : exact) {
    EXPECT_THAT(Bytes(profile, kAllocated, {part}), Within5PercentOf(bytes)) << part;
    EXPECT_LT(Bytes(profile, kLive, {part}), bytes / 100) << part;
  }
}

TEST_P(HeapTiersTest, GivesEachObjectItsLineSizeTypeAndTier) {
  Run("var kept = []; class Point { x = 1; }\n"
      "function make() {\n"
      "  kept.push(new Point());\n"
      "  for (let i = 0; i < 3; i++) kept[i + 1000] = {a: 1, b: 2, c: 3};\n"
      "}\n"
      "function outer() { for (let i = 0; i < 100; i++) make(); }\n"
      "outer();");
  const Profile profile = Record(1, "outer()");
  std::map<std::pair<std::string, int>, int> allocated, alive;
  for (const Profile::Sample& sample : profile.samples()) {
    const Profile::Frame& frame = profile[profile[sample.stack].frame];
    const std::string& type = profile[sample.labels].back().value;
    if (profile[frame.function].name != "make" || type.starts_with('(')) continue;
    EXPECT_TRUE(Matches(profile, sample, {"outer"}));
    EXPECT_EQ(sample.bytes(), sample.ticks * static_cast<int64_t>(sample.object_size));
    if (type == "Object") {
      EXPECT_EQ(frame.tier, GetParam() == JitMode::kNever ? Tier::kInterpreted : Tier::kBaseline);
    }
    allocated[{type, frame.line}] += sample.ticks;
    if (sample.is_alive) alive[{type, frame.line}] += sample.ticks;
  }
  using Counts = decltype(alive);
  EXPECT_EQ(allocated, (Counts{{{"Point", 3}, 100}, {{"Object", 4}, 300}}));
  EXPECT_EQ(alive, (Counts{{{"Point", 3}, 100}, {{"Object", 4}, 3}}));
}

TEST_P(HeapTiersTest, CausesNoCollectionAndNoExitFromJitCode) {
  const auto run = [this](bool is_profiled) {
    Restart({.jit = GetParam()});
    CpuProfiler cpu;
    const ProfileId exits = cpu.Start().value();
    HeapProfiler heap;
    if (is_profiled) heap.Start({.interval = 4096}).value();
    Run("var sink; function churn(a) { for (let i = 0; i < 3e5; i++) sink = [a + a, {i}]; }"
        "churn('ab'); churn('cd');");
    uint64_t exit_count = 0;
    const std::shared_ptr<const Profile> profile = cpu.Stop(exits).value();
    for (const Profile::Site& site : profile->sites()) exit_count += site.count;
    const HeapStatistics counts = vm_->heap_statistics();
    return std::vector{counts.nursery_collections, counts.full_collections, exit_count};
  };
  EXPECT_EQ(run(true), run(false));
}

TEST_F(HeapProfilerTest, EstimatesLargeObjectsBuffersAndHostObjects) {
  Define("hold", [](const HostCall& call) {
    return call.vm().NewHostObject(std::make_shared<int>(), 3000);
  });
  const Profile profile = Record(4096, R"(var kept = [], sink;
    function large() { for (let i = 0; i < 100; i++) sink = 'x'.repeat(300_000).toUpperCase(); }
    function buffers() { for (let i = 0; i < 60000; i++) { sink = new ArrayBuffer(2000); if (i % 2) kept.push(sink); } }
    function hosts() { for (let i = 0; i < 60000; i++) { sink = hold(); if (i % 3 == 0) kept.push(sink); } }
    large(); buffers(); hosts();)");
  int large_count = 0;
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.object_size < 300'000 || !Matches(profile, sample, {"large", "(string)"})) continue;
    EXPECT_EQ(sample.bytes(), sample.ticks * static_cast<int64_t>(sample.object_size));
    EXPECT_FALSE(sample.is_alive);
    large_count += sample.ticks;
  }
  EXPECT_GE(large_count, 100);
  EXPECT_THAT(Bytes(profile, kAllocated, {"buffers", "(buffer data)"}), Within5PercentOf(120e6));
  EXPECT_THAT(Bytes(profile, kLive, {"buffers", "(buffer data)"}), Within5PercentOf(60e6));
  EXPECT_THAT(Bytes(profile, kAllocated, {"hosts", "(host data)"}), Within5PercentOf(180e6));
  EXPECT_THAT(Bytes(profile, kLive, {"hosts", "(host data)"}), Within5PercentOf(60e6));
}

TEST_F(HeapProfilerTest, CountsEveryByteThatTheHeapCounts) {
  const HeapProfileId id = profiler_.Start({.interval = 1, .outer_frames = false}).value();
  const double exact = ExactBytesOf(R"(
    const map = new Map(), list = [], table = {};
    for (let i = 0; i < 2000; i++) { map.set(i, 1n << BigInt(i)); list.push(`n${i}`); table['k' + i] = Symbol(); }
    JSON.parse(JSON.stringify(list)).join().split(/,/); new Array(100_000).fill(0);)");
  EXPECT_NEAR(Bytes(Finish(id), kAllocated), exact, exact / 1000);
}

TEST_F(HeapProfilerTest, FollowsAHostObjectThatShrinks) {
  const HeapProfileId id = profiler_.Start({.interval = 1}).value();
  const Value object = vm_->NewHostObject(std::make_shared<int>(), 1000);
  ASSERT_TRUE(vm_->SetHostObjectSize(object, 5000).ok());
  EXPECT_EQ(Bytes(profiler_.Peek(id).value(), kLive, {.type = "(host data)"}), 5000);
  ASSERT_TRUE(vm_->SetHostObjectSize(object, 1000).ok());
  const Profile profile = Finish(id);
  EXPECT_EQ(Bytes(profile, kLive, {.type = "(host data)"}), 1000);
  EXPECT_EQ(Bytes(profile, kAllocated, {.type = "(host data)"}), 5000);
}

TEST_F(HeapProfilerTest, FollowsCellsThatMoveOrLoseTheirFront) {
  Restart({.gc_stress = true});
  const Profile profile = Record(1, R"(var queue;
    function fill() { queue = new Array(100).fill(0); }
    function drop() { const lost = new Array(100).fill(0); lost.shift(); }
    fill();
    for (let i = 0; i < 40; i++) { drop(); queue.shift(); queue.shift(); queue.unshift(i); })");
  EXPECT_GE(Bytes(profile, kLive, {"fill", "(storage)"}), 800);
  EXPECT_GE(Bytes(profile, kAllocated, {"drop", "(storage)"}), 40 * 800);
  EXPECT_EQ(Bytes(profile, kLive, {"drop", "(storage)"}), 0);
}

TEST_F(HeapProfilerTest, OverlapsAtOtherIntervalsWithLabels) {
  Run("var sink; function churn() { for (let i = 0; i < 5e5; i++) sink = {i}; } churn();");
  const double exact = ExactBytesOf("churn()");
  const HeapProfileId coarse = profiler_.Start({.interval = 1500}).value();
  const HeapProfileId fine = profiler_.Start({.interval = 500, .outer_frames = false}).value();
  {
    const ScopedLabel label("route", "/a");
    Run("churn()");
  }
  const Profile first = profiler_.Stop(fine).value();
  Run("churn()");
  const Profile second = profiler_.Stop(coarse).value();
  EXPECT_THAT(Bytes(first, kAllocated, {"churn"}), Within5PercentOf(exact));
  EXPECT_THAT(Bytes(second, kAllocated, {"churn"}), Within5PercentOf(2 * exact));
  int64_t labelled = 0;
  for (const Profile::Sample& sample : second.samples()) {
    if (second[sample.labels].front() == Label{"route", "/a"}) labelled += sample.bytes();
  }
  EXPECT_THAT(static_cast<double>(labelled), Within5PercentOf(exact));
}

TEST_F(HeapProfilerTest, RotatesWhatWasAllocatedAndRepeatsWhatIsAlive) {
  std::mutex mutex;
  std::vector<Profile> periods;
  std::atomic<int> periods_with_buffer = 0;
  const Where buffer{.type = "(buffer data)"};
  const HeapProfileId id = profiler_
                               .Start({.interval = 1000,
                                       .rotation_period = std::chrono::milliseconds(20),
                                       .on_rotation =
                                           [&](Profile profile) {
                                             const std::lock_guard lock(mutex);
                                             periods_with_buffer +=
                                                 Bytes(profile, kLive, buffer) > 0;
                                             periods.push_back(std::move(profile));
                                           }})
                               .value();
  Run("var kept = new ArrayBuffer(1e6)");
  while (periods_with_buffer < 2) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const Profile rest = Finish(id);
  double allocated = 0;
  for (const Profile& period : periods) allocated += Bytes(period, kAllocated, buffer);
  EXPECT_EQ(allocated, 1e6);
  EXPECT_EQ(Bytes(rest, kAllocated, buffer), 0);
  EXPECT_EQ(Bytes(rest, kLive, buffer), 1e6);
}

TEST_F(HeapProfilerTest, KeepsToOneVmWhoseObjectsDieWithIt) {
  const HeapProfileId id = profiler_.Start({.only_vm = vm_->profiled()}).value();
  const std::unique_ptr<Vm> other = Vm::Create().value();
  other->RunScript("var kept = new ArrayBuffer(9e7)").value();
  Run("var kept = new ArrayBuffer(3e7)");
  EXPECT_EQ(Bytes(profiler_.Peek(id).value(), kLive, {.type = "(buffer data)"}), 3e7);
  vm_.reset();
  EXPECT_EQ(Bytes(profiler_.Stop(id).value(), kLive), 0);
}

TEST_F(HeapProfilerTest, LeavesNoFalseLossBetweenTwoCpuProfiles) {
  profiler_.Start().value();
  CpuProfiler cpu;
  const std::string spin = "for (let i = 0; i < 2e7; i++);";
  const ProfileId first = cpu.Start().value();
  Run(spin);
  cpu.Stop(first).value();
  for (int i = 0; i < 10; ++i) Run(spin);
  const ProfileId second = cpu.Start().value();
  Run(spin);
  const std::shared_ptr<const Profile> profile = cpu.Stop(second).value();
  EXPECT_FALSE(profile->samples().empty());
  EXPECT_LT(profile->info().dropped_ticks, profile->samples().size() / 2 + 1);
}

TEST_F(HeapProfilerTest, ItsFileReadsBackWhole) {
  Profile profile = Record(1, "var kept = []; function f() { kept.push({}); [1, 2]; } f(); f();");
  const Profile read =
      ParseHeapProfile(ExportProfile(profile, ProfileFormat::kHeapProfile)).value();
  EXPECT_GT(Bytes(read, kLive, {"f", "Object"}), 0);
  for (const HeapKind kind : {kLive, kAllocated}) {
    EXPECT_EQ(Bytes(read, kind), Bytes(profile, kind));
  }
  EXPECT_EQ(ExportProfile(read, ProfileFormat::kFolded),
            ExportProfile(profile, ProfileFormat::kFolded));
}

// Overflows the stack long before `depth` is used up.
[[gnu::noinline]] int Descend(uint64_t depth) {
  volatile char frame[256] = {};
  return depth == 0 ? 0 : Descend(depth - 1) + frame[0];
}

TEST_F(HeapProfilerTest, IsSavedWhenTheHostOverflowsItsStack) {
  const std::string path = absl::StrCat(testing::TempDir(), "overflow-", getpid(), ".folded");
  const auto allocate_and_crash = [&] {
    Run("function leak() { return new ArrayBuffer(2e7); } var kept = leak();");
    Descend(UINT64_MAX);
  };
  const auto crash = [&](bool on_another_thread) {
    profiler_.Start({.output_path = path, .save_on_fatal_signal = true}).value();
    on_another_thread ? std::thread(allocate_and_crash).join() : allocate_and_crash();
  };
  for (const bool on_another_thread : {false, true}) {
    EXPECT_DEATH(crash(on_another_thread), "");
    std::ifstream file(path);
    EXPECT_THAT(std::string(std::istreambuf_iterator<char>(file), {}), HasSubstr(";leak "));
    std::remove(path.c_str());
  }
}

TEST_F(HeapProfilerTest, RefusesBadOptionsAndFiles) {
  const auto message = [](const auto& result) { return std::string(result.status().message()); };
  EXPECT_THAT(message(profiler_.Start({.interval = 0})), HasSubstr("from 1 to"));
  EXPECT_THAT(message(profiler_.Start({.output_path = "a.cpuprofile"})), HasSubstr("cannot hold"));
  EXPECT_THAT(message(CpuProfiler().Start({.output_path = "a.heapprofile"})), HasSubstr("cannot"));
  EXPECT_THAT(message(profiler_.Stop(HeapProfileId{})), HasSubstr("is running"));
  EXPECT_THAT(message(ParseHeapProfile(R"({"head":{"selfSize":-1}})")), HasSubstr("negative"));
  EXPECT_THAT(message(ParseHeapProfile(
                  R"({"head":{"selfSize":0},"tickvm":{"kind":"live","stacks":[[0,0]]}})")),
              HasSubstr("a frame that it lacks"));
}

}  // namespace
}  // namespace tickvm
