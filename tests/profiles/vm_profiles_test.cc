// The profiler on the real VM, where only C++ can look.

#include <malloc.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <thread>

#include "gmock/gmock.h"
#include "tests/profiles/fixture.h"
#include "tests/sampler/support/stacks.h"
#include "tests/sampler/support/toy_vm.h"
#include "tickvm/backtrace.h"
#include "tickvm/code_listener.h"

namespace profiles {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using tickvm::SignalSource;

// As toy::StackText, with only the functions that a script can see.
std::string ScriptStackText(const tickvm::Profile& profile, tickvm::StackId stack) {
  std::string text = ";";
  for (; stack != tickvm::StackId::kEmpty; stack = profile[stack].caller) {
    const tickvm::Profile::Function& function = profile[profile[profile[stack].frame].function];
    if (function.kind <= tickvm::FunctionKind::kBuiltin) text.insert(0, ";" + function.name);
  }
  return text;
}

INSTANTIATE_TEST_SUITE_P(Tiers, VmProfileTest,
                         testing::Values(JitMode::kWhenHot, JitMode::kNever, JitMode::kAlways));

TEST_P(VmProfileTest, NoTickGoesToAWrongNameWhileCodeMovesUnderItsFrames) {
  struct MoveCounter : tickvm::CodeListener {
    void OnCodeCreated(tickvm::AddressRange range, const tickvm::CodeInfo&) override {
      reuses += freed.erase(range.start);
    }
    void OnCodeMoved(tickvm::Address from, tickvm::Address to) override {
      freed.insert(from);
      reuses += freed.erase(to);
    }
    void OnCodeDeleted(tickvm::Address start) override { freed.insert(start); }
    std::set<tickvm::Address> freed;
    int reuses = 0;
  } counter;
  const tickvm::CodeSubscription subscription(counter);
  CreateVm(/*gc_stress=*/true);
  Define("collect", [](const HostCall& call) {
    call.vm().CollectGarbage();
    return Value();
  });
  Define("withLabel", [](const HostCall& call) {
    const tickvm::ScopedLabel label("id", call.vm().ToString(call[0]).value());
    return call.vm().Call(call[1]);
  });
  // Each pair of functions runs under five collections, and then dies.
  const tickvm::Profile profile = Record({.interval = 50us, .outer_frames = false}, R"(
    for (let id = 0; id < 400; id++) {
      withLabel(id, Function(`
        function inner${id}(h) {
          for (let i = 0; i < 3000; i++) h = (h * 31 + i) & 0xffff;
          collect();
          ${'h ^= h >> 3;'.repeat(id % 7)}
          for (let i = 0; i < 3000; i++) h = (h * 31 + i) & 0xffff;
          return h;
        }
        return function outer${id}() { for (let i = 0; i < 5; i++) inner${id}(i); };`)());
    })");

  int checked = 0;
  for (const tickvm::Profile::Sample& sample : profile.samples()) {
    const std::string stack = ScriptStackText(profile, sample.stack);
    if (sample.labels == tickvm::LabelSetId::kEmpty) {
      ASSERT_THAT(stack, testing::Not(testing::ContainsRegex("inner|collect")));
      continue;
    }
    const std::string id = profile[sample.labels].at(0).value;
    const std::string whole = ";;withLabel;outer" + id + ";inner" + id + ";collect;";
    ASSERT_TRUE(whole.starts_with(stack)) << stack << " under label " << id;
    ++checked;
  }
  EXPECT_GT(checked, 1000);
  EXPECT_GT(counter.reuses, 2000);
  EXPECT_EQ(profile.info().unresolved_ticks, 0u);
}

TEST_P(VmProfileTest, ShowsHostFramesBetweenScriptFrames) {
  CreateVm();
  Define("burn", [](const HostCall&) {
    toy::Burn(100);
    return Value();
  });
  const tickvm::Profile profile =
      Record({}, "(function outer() { callBack(function inner() { burn(); }); })()");
  EXPECT_NEAR(toy::TimeIn(profile, ";main;*;outer;callBack;*CreateVm*;inner;burn;*;toy::Burn"), 100,
              25);
  EXPECT_EQ(toy::TimeIn(profile, "_M_invoke"), 0);
  EXPECT_EQ(toy::TimeIn(profile, ";tickvm::js::") + toy::TimeIn(profile, ";tickvm::Vm::"), 0);
}

TEST_P(VmProfileTest, KeepsTheDeepestStackWhole) {
  CreateVm();
  const tickvm::Profile profile = Record({.outer_frames = false}, R"(
    var depth = 0;
    function spin() { for (let i = 0; i < 5e7; i++); }
    function dive(n) { try { dive(n + 1); } catch { spin(); depth = n; } }
    dive(1))");
  const auto depth = static_cast<size_t>(vm_->ToNumber(Run("depth")).value());
  std::string expected = ";;";
  for (size_t i = 0; i < depth; ++i) expected += "dive;";
  EXPECT_GT(depth, 10'000u);
  EXPECT_TRUE(std::ranges::any_of(profile.samples(), [&](const auto& sample) {
    return toy::StackText(profile, sample.stack).starts_with(expected + "spin;");
  }));
}

TEST_P(VmProfileTest, ARegularExpressionHasAFrameAndNoGap) {
  CreateVm();
  const tickvm::Profile profile = Record({.vm_frames = true}, R"(
    function search() { return /(a|b)*c/.test('ab'.repeat(500)); }
    for (let i = 0; i < 100; i++) search();)");
  EXPECT_GT(toy::TimeIn(profile, ";search;*;RegExp: "), toy::TimeIn(profile, ";search;") / 2);
  EXPECT_EQ(profile.info().unresolved_ticks, 0u);
}

TEST_P(VmProfileTest, InterruptsNoneOfTenThousandBlockingHostCalls) {
  CreateVm();
  int failures = 0;
  Define("nap", [&](const HostCall&) {
    failures += usleep(10) != 0;
    return Value();
  });
  for (const SignalSource source : {SignalSource::kTaskClock, SignalSource::kSamplerThread}) {
    const tickvm::Profile profile = Record({.interval = 100us, .source = source}, R"(
      function work() { for (let i = 0; i < 5000; i++); }
      for (let i = 0; i < 10000; i++) work(), nap();)");
    EXPECT_EQ(failures, 0);
    EXPECT_GT(toy::TimeIn(profile, ";work;"), 0);
  }
}

TEST_P(VmProfileTest, TheWallClockShowsAWaitUnderItsScriptFrames) {
  CreateVm();
  Define("wait", [](const HostCall&) { return Value(poll(nullptr, 0, 300)); });
  const tickvm::Profile profile =
      Record({.clock = tickvm::SampleClock::kWall},
             "(function outer() { callBack(function inner() { wait(); }); })()");
  EXPECT_GT(toy::TimeIn(profile, ";main;*;outer;callBack;*;inner;wait;*poll"), 150);
}

TEST_P(VmProfileTest, StartsInsideAHostFunctionAndNamesOlderCode) {
  CreateVm();
  tickvm::Profile profile;
  Define("profiled", [&](const HostCall&) {
    profile = Record({}, "spin(3e7)");
    return Value();
  });
  Run("function spin(n) { while (n--); } spin(1e5); (function outer() { profiled(); })()");
  EXPECT_GT(toy::TimeIn(profile, ";outer;profiled;*;spin;"), 0);
  EXPECT_EQ(profile.info().unresolved_ticks, 0u);
}

TEST_P(VmProfileTest, ChargesAndMarksCollectionsAndCompilations) {
  CreateVm();
  const tickvm::Profile profile = Record({.interval = 100us, .outer_frames = false}, R"(
    function allocate() { let list; for (let i = 0; i < 2e6; i++) list = {list}; }
    function compile() { Function('x', 'x = x * 3 + 1;'.repeat(50000))(1); }
    allocate(), compile();)");
  EXPECT_GT(toy::TimeIn(profile.OnlyState(tickvm::VmState::kGc), ";allocate;(garbage collector);"),
            0);
  EXPECT_GT(toy::TimeIn(profile, ";compile;*(compiler);"), 0);
  std::set<std::string> markers;
  for (const tickvm::Profile::Marker& marker : profile.markers()) {
    markers.insert(marker.name + " " + marker.detail + toy::StackText(profile, marker.stack));
  }
  EXPECT_THAT(markers, testing::IsSupersetOf(
                           {"Nursery collection ;;allocate;", "Compile to bytecode allocate;"}));
}

TEST_P(VmProfileTest, NamesABacktraceAfterItsVmAndThreadHaveGone) {
  tickvm::Backtrace backtrace;
  std::thread([&] {
    CreateVm(/*gc_stress=*/true);
    Define("capture", [&](const HostCall&) {
      backtrace = tickvm::Backtrace::Capture();
      return Value();
    });
    Run("function inner() {\n capture();\n}\n[1].forEach(inner)");
    vm_.reset();
  }).join();
  CreateVm();
  Run("(function successor() {})()");
  EXPECT_THAT(
      backtrace.Resolve(),
      ElementsAre(FieldsAre("capture", "", 0), FieldsAre("inner", "test.js", 2),
                  FieldsAre("Array.prototype.forEach", "", 0), FieldsAre("", "test.js", 4)));
}

TEST_P(VmProfileTest, AForkedChildCompilesAndProfilesOnItsOwn) {
  CreateVm();
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start().value();
  Run("function shared(n) { let h = 0; while (n--) h = (h + 3) & 0xffff; return h; } shared(1e5)");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    const tickvm::Profile profile = Record({}, "(function inChild() { shared(3e7); })()");
    vm_.reset();  // If code were shared, this would take the parent's with it.
    _exit(toy::TimeIn(profile, ";inChild;shared;") > 0 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(Run("(function inParent() { return shared(3e7); })()"), 90'000'000 & 0xffff);
  const std::shared_ptr<const tickvm::Profile> profile = profiler.Stop(id).value();
  EXPECT_GT(toy::TimeIn(*profile, ";inParent;shared;"), 0);
  EXPECT_EQ(toy::TimeIn(*profile, "inChild"), 0);
}

TEST(VmMemoryTest, StaysFlatOverTenThousandProfilesOfShortLivedCode) {
  const auto vm = tickvm::Vm::Create({.jit = JitMode::kAlways}).value();
  tickvm::CpuProfiler profiler;
  int scripts = 0;
  const auto cycles = [&](int count) {
    for (int i = 1; i <= count; ++i) {
      const tickvm::ProfileId id =
          profiler.Start({.interval = 100us, .outer_frames = false}).value();
      EXPECT_TRUE(vm->RunScript("(function f" + std::to_string(++scripts) + "() {})()").ok());
      if (i % 50 == 0) vm->CollectGarbage();
      EXPECT_TRUE(profiler.Stop(id).ok() && profiler.Delete(id));
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t before = cycles(500);
  EXPECT_LT(cycles(10'000), before + 128 * 1024);
}

}  // namespace
}  // namespace profiles
