// CpuProfiler and the annotations. Times are CPU times, with a tolerance for the coarse CPU timer.

#include <malloc.h>

#include <atomic>
#include <set>
#include <thread>

#include "log/replay.h"
#include "tests/sampler/fixture.h"
#include "tickvm/backtrace.h"
#include "tickvm/code_listener.h"

namespace toy {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using tickvm::Backtrace;

std::vector<std::string> FunctionsOf(const Backtrace& backtrace) {
  std::vector<std::string> names;
  for (const Backtrace::Frame& frame : backtrace.Resolve()) names.push_back(frame.function);
  return names;
}

TEST_F(ProfilerTest, InterleavesScriptAndHostFramesAcrossTwoVms) {
  Vm other;
  const Vm::Function third = other.Compile("third");
  const Profile profile = Record({}, [&] {
    vm_.Run(first_, {.host = [&] {
              other.Run(third, {.host = [&] { vm_.Run(second_, {.host = [] { Burn(100); }}); }});
            }});
  });
  EXPECT_NEAR(TimeIn(profile, ";main;*;first;host;*;third;host;*;second;host;*;toy::Burn"), 100,
              25);
  EXPECT_EQ(TimeIn(profile, "(incomplete"), 0);
  EXPECT_EQ(profile.info().unresolved_ticks, 0u);
}

TEST_F(ProfilerTest, KeepsADeepStackWholeOrCutsItsMiddle) {
  const ProfileId limited = Start({.outer_frames = false, .max_depth = 4});
  const Profile whole = Record({.outer_frames = false}, [&] { vm_.Spin(first_, 60, 20'000); });
  std::string expected = ";";
  for (int i = 0; i < 20'000; ++i) expected += "first;";
  int exact = 0;
  for (const auto& sample : whole.samples()) exact += StackText(whole, sample.stack) == expected;
  EXPECT_GT(exact, 0);
  EXPECT_GT(TimeIn(Stop(limited), ";first;first;(frames omitted);first;first;"), 30);
}

TEST_F(ProfilerTest, OverlappingProfilesEachHaveTheirOwnSpanAndInterval) {
  const ProfileId slow = Start({.interval = 2ms});
  vm_.Spin(first_, 100);
  const ProfileId fast = Start({.interval = 200us});
  vm_.Spin(second_, 100);
  const Profile slow_profile = Stop(slow);
  vm_.Spin(second_, 100);
  const Profile fast_profile = Stop(fast);

  EXPECT_NEAR(slow_profile.samples().size(), 100, 20);
  EXPECT_NEAR(TimeIn(slow_profile, ";second;"), 100, 25);
  EXPECT_NEAR(fast_profile.samples().size(), 1000, 200);
  EXPECT_EQ(TimeIn(fast_profile, ";first;"), 0);
}

TEST_F(ProfilerTest, StartsAndStopsInsideAHostFunction) {
  Profile profile;
  vm_.Run(first_, {.host = [&] { profile = Record({}, [&] { vm_.Spin(second_, 50); }); }});
  EXPECT_NEAR(TimeIn(profile, ";first;host;*;second;"), 50, 20);
}

TEST_F(ProfilerTest, ListsFindsAndDeletesProfiles) {
  const ProfileId id = Start({.title = "load"});
  EXPECT_EQ(Start({.title = "load", .interval = 5ms}), id);
  const ProfileId untitled = Start();
  EXPECT_EQ(profiler_.FindRunning("load"), id);
  EXPECT_EQ(profiler_.FindRunning(), untitled);
  Stop(untitled);
  EXPECT_EQ(Stop(id).info().interval, 1ms);
  EXPECT_TRUE(absl::IsNotFound(profiler_.Stop(id).status()));
  EXPECT_THAT(profiler_.Finished(), ElementsAre(id, untitled));
  EXPECT_EQ(profiler_.Find(id)->info().title, "load");
  EXPECT_TRUE(profiler_.Delete(id));
  EXPECT_EQ(profiler_.Find(id), nullptr);
}

TEST_F(ProfilerTest, RefusesBadOptionsAndSharedFiles) {
  const auto error = [&](ProfileOptions options) {
    return std::string(profiler_.Start(std::move(options)).status().message());
  };
  EXPECT_THAT(error({.interval = 1us}), HasSubstr("is 1us; it must be from 20us"));
  EXPECT_THAT(error({.rotation_period = 1s}), HasSubstr("on_rotation"));
  EXPECT_THAT(error({.output_path = PathOf("no/such")}), HasSubstr("No such file"));
  EXPECT_THAT(error({.log_path = PathOf("no/such")}), HasSubstr("No such file"));
  const ProfileId id = Start({.output_path = PathOf("a"), .log_path = PathOf("b")});
  EXPECT_THAT(error({.output_path = PathOf("./a")}), HasSubstr("another profile"));
  EXPECT_THAT(error({.log_path = PathOf("b")}), HasSubstr("another profile"));
  Stop(id);
}

TEST_F(ProfilerTest, PeekLeavesTheProfileWhole) {
  const ProfileId id = Start();
  vm_.Spin(first_, 50);
  EXPECT_NEAR(TimeIn(profiler_.Peek(id).value(), ";first;"), 50, 20);
  vm_.Spin(first_, 50);
  EXPECT_NEAR(TimeIn(Stop(id), ";first;"), 100, 25);
}

TEST_F(ProfilerTest, ABoundedProfileKeepsOnlyTheLatestPast) {
  const Profile profile = Record({.keep_last = 100ms}, [&] {
    vm_.Spin(first_, 100);
    vm_.Spin(second_, 130);
  });
  EXPECT_EQ(profile.info().end - profile.info().start, 100ms);
  EXPECT_EQ(TimeIn(profile, ";first;"), 0);
  EXPECT_GT(TimeIn(profile, ";second;"), 0);
}

TEST_F(ProfilerTest, RotationLeavesNoGap) {
  std::vector<Profile> profiles;
  Profile rest = Record({.rotation_period = 20ms,
                         .on_rotation = [&](Profile p) { profiles.push_back(std::move(p)); }},
                        [&] { vm_.Spin(first_, 200); });
  profiles.push_back(std::move(rest));
  ASSERT_GE(profiles.size(), 4u);
  double total = 0;
  for (size_t i = 0; i < profiles.size(); ++i) {
    total += TimeIn(profiles[i], ";first;");
    EXPECT_EQ(profiles[i].info().start,
              i == 0 ? profiles[0].info().start : profiles[i - 1].info().end);
  }
  EXPECT_NEAR(total, 200, 30);
}

TEST_F(ProfilerTest, RecordsLabelsNamedFramesAsyncCallersAndMarkers) {
  const tickvm::FrameName phase("layout");
  const Profile profile = Record({}, [&] {
    const tickvm::ScopedFrame frame(phase);
    const tickvm::ScopedLabel outer("request", "outer");
    vm_.Run(first_, {.host = [&] {
              const tickvm::ScopedLabel inner("request", std::string(239, 'x') + "é");
              const tickvm::ScopedMarker marker("span", {.detail = "d", .with_stack = true});
              tickvm::AsyncCallersScope awaiting(vm_.profiled());
              awaiting.Add(second_.start);
              vm_.Move(second_);
              vm_.Spin(first_, 50);
            }});
    tickvm::AddMarker("instant");
  });
  EXPECT_NEAR(TimeIn(profile, ";layout;*;first;host;*;second;first;"), 50, 20);
  EXPECT_THAT(profile.label_sets(),
              testing::Contains(ElementsAre(tickvm::Label{"request", std::string(239, 'x')})));
  ASSERT_EQ(profile.markers().size(), 2u);
  EXPECT_GE(profile.markers()[0].end - profile.markers()[0].start, 50ms);
  EXPECT_THAT(StackText(profile, profile.markers()[0].stack), HasSubstr(";first;host;"));
  EXPECT_EQ(profile.markers()[1].end, profile.markers()[1].start);
}

TEST_F(ProfilerTest, FollowsAVmFromThreadToThread) {
  const ProfileId only_vm = Start({.only_vm = &vm_.profiled()});
  const Profile profile = Record({}, [&] {
    for (const char* name : {"one", "two"}) {
      std::thread([&] {
        tickvm::RegisterThread(name);
        vm_.Spin(first_, 40);
        Burn(40);
      }).join();
    }
  });
  std::set<std::string> tracks;
  for (const auto& sample : profile.samples()) tracks.insert(profile[sample.track].name);
  EXPECT_THAT(tracks, testing::IsSupersetOf({"one", "two"}));
  EXPECT_NEAR(TimeIn(profile, ";first;"), 80, 30);
  EXPECT_NEAR(TimeIn(profile, ";toy::Burn"), 80, 30);
  EXPECT_EQ(TimeIn(Stop(only_vm), ";toy::Burn"), 0);
}

TEST_F(ProfilerTest, ChargesATickToTheCodeThatHeldTheAddressAtTheTime) {
  const Profile profile = Record({.interval = 50us}, [&] {
    for (int i = 0; i < 2000; ++i) {
      const std::string name = "f" + std::to_string(i);
      Vm::Function function = vm_.Compile(name);
      const tickvm::ScopedLabel label("name", name);
      vm_.Run(function, {.spins = 50'000});
      vm_.Move(function);
      vm_.Run(function, {.spins = 50'000});
      vm_.Delete(function);
    }
  });
  int checked = 0;
  for (const auto& sample : profile.samples()) {
    const auto& leaf = profile[profile[profile[sample.stack].frame].function];
    if (leaf.kind != tickvm::FunctionKind::kScript) continue;
    ASSERT_EQ(leaf.name, profile[sample.labels].at(0).value);
    ++checked;
  }
  EXPECT_GT(checked, 300);
  EXPECT_EQ(profile.info().unresolved_ticks, 0u);
}

TEST_F(ProfilerTest, AReplayedLogGivesTheLiveProfile) {
  Vm::Function odd = vm_.Compile("a,b\\c\nü");
  const Profile live = Record({.interval = 200us, .log_path = PathOf("log")}, [&] {
    const tickvm::ScopedLabel label("k,", "v\n");
    vm_.Spin(odd, 20);
    vm_.Move(odd);
    vm_.Run(odd, {.host = [] { Burn(20); }});
  });
  auto input = tickvm::InputFile::Open(PathOf("log"));
  const Profile replayed = tickvm::ReplayLog(input.value(), {}, {}, {}).value();
  EXPECT_GT(TimeIn(live, ";a,b?c\nü;host;*;toy::Burn"), 0);
  // A log does not hold the CPU time of threads that were not sampled.
  const auto logged_part = [](const Profile& profile) {
    std::string text = ExportProfile(profile, tickvm::ProfileFormat::kCpuProfile);
    const size_t field = text.find("\"unseenCpuTime\":");
    return text.erase(field, text.find(',', field) - field);
  };
  EXPECT_EQ(logged_part(replayed), logged_part(live));
}

TEST_F(ProfilerTest, NamesABacktraceAfterItsCodeAndThreadHaveGone) {
  Backtrace script;
  Backtrace with_host;
  std::thread([&] {
    Vm vm;
    vm.Run(vm.Compile("gone"), {.depth = 2, .host = [&] {
                                  script = Backtrace::Capture();
                                  with_host = Backtrace::Capture(Backtrace::Frames::kScriptAndHost);
                                }});
  }).join();
  Vm successor;
  successor.Compile("successor");
  EXPECT_THAT(FunctionsOf(script), ElementsAre("host", "gone", "gone"));
  EXPECT_THAT(FunctionsOf(with_host).front(), HasSubstr("TestBody"));
  EXPECT_THAT(FunctionsOf(with_host), testing::Contains("gone"));
}

TEST_F(ProfilerTest, TellsAListenerOfOldCodeAndNewEvents) {
  struct Listener : tickvm::CodeListener {
    void OnCodeCreated(tickvm::AddressRange, const tickvm::CodeInfo& info) override {
      events.push_back(info.function->name);
    }
    void OnCodeMoved(tickvm::Address, tickvm::Address) override { events.push_back("moved"); }
    void OnCodeDeleted(tickvm::Address) override { events.push_back("deleted"); }
    std::vector<std::string> events;
  } listener;
  const tickvm::CodeSubscription subscription(listener);
  EXPECT_THAT(std::exchange(listener.events, {}), testing::IsSupersetOf({"first", "second"}));
  Vm::Function function = vm_.Compile("third");
  vm_.Move(function);
  vm_.Delete(function);
  EXPECT_THAT(listener.events, ElementsAre("third", "moved", "deleted"));
}

TEST_F(ProfilerTest, MemoryStaysFlatOverTenThousandCycles) {
  const auto cycles = [&](int count) {
    for (int i = 0; i < count; ++i) {
      const ProfileId id = Start({.interval = 50us, .outer_frames = false});
      const Vm::Function function = vm_.Compile("short-lived");
      vm_.Run(function, {.spins = 100'000});
      vm_.Delete(function);
      EXPECT_TRUE(profiler_.Stop(id).ok() && profiler_.Delete(id));
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  // First with the sampler's threads starting and ending each time, then beside a lasting profile.
  const size_t before = cycles(50);
  EXPECT_LT(cycles(1000), before + 16 * 1024);
  const ProfileId lasting = Start({.outer_frames = false, .keep_last = 10ms});
  const size_t with_lasting = cycles(100);
  EXPECT_LT(cycles(9000), with_lasting + 64 * 1024);
  Stop(lasting);
}

}  // namespace
}  // namespace toy
