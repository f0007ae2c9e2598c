#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "log/replay.h"
#include "profiler/recorder/profile_recorder.h"
#include "tests/tickproc/support.h"
#include "tickvm/call_tree.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using ReplayTest = TickprocTest;
using ViewsTest = TickprocTest;

const Profile::Frame& LeafOf(const Profile& profile, size_t sample) {
  return profile[profile[profile.samples()[sample].stack].frame];
}

TEST_F(ReplayTest, ReadsAllOfVersion1) {
  const Profile profile = Replay(Contents(DATA_DIRECTORY "/version1.log"));
  ASSERT_THAT(Stacks(profile),
              ElementsAre("<anonymous> > spin", "<anonymous> > spin > JSON.parse",
                          "<anonymous> > spin > JSON.parse > (garbage collector)",
                          "<anonymous> > spin", "<anonymous> > (frames omitted) > spin"));
  const std::span<const Profile::Sample> samples = profile.samples();
  EXPECT_EQ(samples[0].time, Nanoseconds(91'001'000'200));
  EXPECT_EQ(samples[3].weight, Nanoseconds(4'000'000));
  EXPECT_THAT(profile[samples[1].labels], ElementsAre(Label{"request", "a,b"}));
  EXPECT_EQ(profile[samples[4].track].name, "worker, 1");
  EXPECT_EQ(profile.info().dropped_ticks, 3);
  EXPECT_EQ(profile.info().end - profile.info().start, Nanoseconds(8'000'000));
  ASSERT_EQ(profile.markers().size(), 1);
  EXPECT_EQ(profile.markers()[0].stack, samples[0].stack);

  const CallTree tree = CallTree::TopDown(profile);
  const CallTree::Node& spin = tree[tree[tree.root().children[0]].children[0]];
  EXPECT_THAT(spin.tier_ticks, ElementsAre(0, 1, 1, 0));
  EXPECT_EQ(LeafOf(profile, 0).line, 2);
  EXPECT_EQ(LeafOf(profile, 3).line, 3);
}

// The other log of version 1 is made up, to have every record. This one is as tickvm wrote it.
TEST_F(ReplayTest, ReadsARecordingOfVersion1) {
  const auto process = [&](const char* flag) {
    return RunCommand({flag, "--target=" + Path(""), "--debug-dir=" + Path(""),
                       DATA_DIRECTORY "/version1_recorded.log"});
  };
  const Outcome tree = process("--top-down");
  EXPECT_EQ(tree.err, "");
  EXPECT_THAT(Rows(tree, "Top down"),
              ElementsAre("8 100.0% 0 <anonymous> /tmp/app/app.js:1:1",
                          "5 62.7% 0 build /tmp/app/app.js:1:15", "5 62.7% 5 (garbage collector)",
                          "2 24.9% 0 table.scan, \"ü\" /tmp/app/app.js:7:14",
                          "2 24.9% 0 RegExp.prototype.test", "2 24.9% 2 RegExp: (a+)+b",
                          "1 12.4% 1 JSON.stringify"));
  EXPECT_THAT(process("--annotate").out, HasSubstr("2         8      return /(a+)+b/.test(text);"));
  EXPECT_THAT(process("--only-summary").out, HasSubstr("(8 ticks, 0 unaccounted, 0 excluded)"));
}

TEST_F(ReplayTest, FindsV8sLinesThroughUtf16) {
  const Profile profile = Replay(
      "code-creation,JS,13,1,0x100,64,get size my dir/a b.js:2:5,0x90,*\n"
      "script-source,7,my dir/a b.js,//\\ud83d\\ude00\\x0d\\nb\\nc\\nd\n"
      "code-source-info,0x100,7,0,11,C0O6C16O8C32O10,,\n"
      "tick,0x110,1,0,0x0,0\ntick,0x111,2,0,0x0,0\ntick,0x130,3,0,0x0,0\n");
  const Profile::Function& function = profile[LeafOf(profile, 0).function];
  EXPECT_EQ(function.name, "get size");
  EXPECT_EQ(profile[function.script].url, "my dir/a b.js");
  EXPECT_EQ(function.column, 5);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(LeafOf(profile, i).line, 2 + i);
  EXPECT_EQ(LeafOf(profile, 0).tier, Tier::kOptimized);
}

TEST_F(ReplayTest, MarksWhatV8LeavesUnsaid) {
  const Profile profile = Replay(
      "code-creation,JS,10,1,0x100,64,f /a b/c.js:1:1,0x90,~\n"
      "code-creation,BytecodeHandler,0,1,0x200,64,Add\n"
      "tick,0x200,1,0,0x0,0,0x100\ntick,0x777,2,0,0x0,0,0x100\ntick,0x777,3,0,0x0,1\n"
      "tick,0x100,4,0,0x0,0" +
      Repeat(",0x100", 255) + "\n");
  EXPECT_THAT(Stacks(profile), ElementsAre("f", "f > (unknown)", "(garbage collector)",
                                           StartsWith("(frames omitted) > f > f")));
  EXPECT_EQ(profile.info().unresolved_ticks, 1);
}

// A VM in the namespace `guest`, under a host whose script calls back into it.
class NativeFramesTest : public TickprocTest {
 protected:
  std::string StackOf(std::vector<std::string> root_first, VmState state, bool vm_frames = false,
                      bool outer_frames = true) const {
    const std::string pc = root_first.back();
    root_first.pop_back();
    return Stacks(Replay(
        absl::StrCat("tickvm-log,1,1,0,0,1000,cpu,guest,", outer_frames ? "1\n" : "0\n",
                     SampleLibraryRecord(), "code-info,0,0,1,1,f\ncode-creation,JS,0,0,0x10,8,f\n",
                     "code-info,5,0,0,0,draw\ncode-creation,Callback,0,0,0x20,8,draw\n", "tick,",
                     pc, ",1,0,0x0,", static_cast<int>(state), ",",
                     absl::StrJoin(root_first.rbegin(), root_first.rend(), ","), "\n"),
        vm_frames))[0];
  }

  const std::string script_ = "0x10", host_function_ = "0x20";
  const std::string main_ = SampleAddress("_ZN4host4MainEi");
  const std::string draw_ = SampleAddress("_ZN4host4DrawEi");
  const std::string call_ = SampleAddress("_ZN5guest8CallHostEi");
  const std::string collect_ = SampleAddress("_ZN5guest7CollectEi");
  const std::string allocate_ = SampleAddress("allocate");
};

TEST_F(NativeFramesTest, ShowsTheHostsAndHidesTheVms) {
  EXPECT_EQ(
      StackOf({main_, call_, script_, host_function_, call_, draw_, allocate_}, VmState::kExternal),
      "host::Main(int) > f > draw > host::Draw(int) > allocate");
  EXPECT_EQ(StackOf({main_, script_, allocate_}, VmState::kJs), "host::Main(int) > f");
  EXPECT_EQ(StackOf({main_, script_, allocate_}, VmState::kJs, false, /*outer_frames=*/false), "f");
}

TEST_F(NativeFramesTest, PutsWorkUnderItsCause) {
  const std::vector<std::string> stack = {script_, host_function_, draw_, collect_, allocate_};
  EXPECT_EQ(StackOf(stack, VmState::kGc), "f > draw > host::Draw(int) > (garbage collector)");
  EXPECT_EQ(StackOf(stack, VmState::kGc, /*vm_frames=*/true),
            "f > draw > host::Draw(int) > (garbage collector) > guest::Collect(int) > allocate");
  EXPECT_EQ(StackOf({script_, collect_}, VmState::kParser), "f > (compiler)");
  EXPECT_EQ(StackOf({main_, draw_}, VmState::kIdle), "(idle)");
}

class RecorderTest : public testing::Test {
 protected:
  void Create(Address start, std::string name) {
    auto function = std::make_shared<FunctionInfo>();
    function->name = std::move(name);
    index_.OnCodeCreated({start, start + 16}, {CodeKind::kBaseline, function, nullptr});
  }
  void Sample(const std::vector<Address>& stack, WalkEnd end = WalkEnd::kComplete) {
    Tick tick;
    tick.stack = stack;
    tick.walk_end = end;
    recorder_.OnTick(tick);
  }

  CodeIndex index_;
  ProfileRecorder recorder_{index_};
};

TEST_F(RecorderTest, ARepeatedStackFollowsChangesOfCode) {
  Create(0x100, "outer");
  Create(0x200, "inner");
  Sample({0x200, 0x100});
  Create(0x100, "usurper");
  Sample({0x200, 0x100});
  Sample({0x200, 0x100}, WalkEnd::kNoUnwindRule);
  Sample({0x100});
  EXPECT_THAT(Stacks(recorder_.Take()),
              ElementsAre("outer > inner", "usurper > inner",
                          "(incomplete: no unwind rule) > usurper > inner", "usurper"));
}

TEST_F(RecorderTest, NoticesAChangeAtAnyDepthOfADeepStack) {
  Create(0x100, "a");
  Create(0x200, "b");
  std::vector<std::string> expected;
  for (int outer = 0; outer < 300; ++outer) {
    std::vector<Address> stack(300, 0x100);
    Sample(stack);
    stack.rbegin()[outer] = 0x200;
    Sample(stack);
    expected.push_back(Repeat("a > ", 299) + "a");
    expected.push_back(Repeat("a > ", outer) + "b" + Repeat(" > a", 299 - outer));
  }
  EXPECT_TRUE(Stacks(recorder_.Take()) == expected);
}

TEST_F(RecorderTest, GoesOnAfterHandingOverAProfile) {
  Create(0x100, "outer");
  Create(0x200, "inner");
  Sample({0x200, 0x100});
  recorder_.OnEnd(Nanoseconds(50));
  recorder_.Take();
  EXPECT_EQ(recorder_.partial().info().start, Nanoseconds(50));
  Sample({0x200});
  Sample({0x200, 0x100});
  EXPECT_THAT(Stacks(recorder_.Take()), ElementsAre("inner", "outer > inner"));
}

TEST_F(ViewsTest, TopDownJoinsTiers) {
  EXPECT_THAT(Rows(RunCommand({"--top-down", DATA_DIRECTORY "/version1.log"}), "Top down"),
              // One of the five samples stands for 4 ms, and one for half a millisecond.
              ElementsAre("7 100.0% 0 <anonymous> app.js:1:1", "7 93.3% 5 spin app.js:1:14",
                          "2 26.7% 1 JSON.parse", "1 13.3% 1 (garbage collector)",
                          "1 6.7% 0 (frames omitted)", "1 6.7% 1 spin app.js:1:14"));
}

TEST_F(ViewsTest, TopDownShowsDeepRecursionOnce) {
  const std::string log =
      "code-creation,JS,10,1,0x10,8,even a.js:1:1,0x90,~\n"
      "code-creation,JS,10,1,0x20,8,odd a.js:2:1,0x91,~\n"
      "tick,0x20,1,0,0x0,0,0x10" +
      Repeat(",0x20,0x10", 99) + "\n";
  const auto rows = Rows(Process(log, {"--top-down"}), "Top down");
  ASSERT_EQ(rows.size(), 43u);
  EXPECT_EQ(rows[41], "1 100.0% 0 [42] odd a.js:2:1");
  EXPECT_EQ(rows[42], "1 100.0% 1 [200] odd a.js:2:1");
}

TEST_F(ViewsTest, CallersAndCalleesCountARecursiveTickOnce) {
  const std::string log =
      "code-creation,JS,10,1,0x10,8,main a.js:1:1,0x90,~\n"
      "code-creation,JS,10,1,0x20,8,fib a.js:2:1,0x91,~\n"
      "tick,0x20,1,0,0x0,0,0x20,0x20,0x10\ntick,0x20,2,0,0x0,0,0x10\n"
      "tick,0x10,3,0,0x0,0\ntick,0x10,4,0,0x0,0\n";
  EXPECT_THAT(Rows(Process(log, {"--function=fib"}), "fib a.js:2:1"),
              ElementsAre("2 50.0% total", "2 50.0% self", "2 100.0% main a.js:1:1",
                          "1 50.0% fib a.js:2:1", "1 50.0% fib a.js:2:1"));
  EXPECT_THAT(Process(log, {"--function=nobody"}).err, HasSubstr("no function with ticks"));
}

TEST_F(ViewsTest, LikeTicksAreSummedWithoutLoss) {
  const std::string log = "code-creation,JS,10,1,0x10,8,spin a.js:1:1,0x90,~\n" +
                          Repeat("tick,0x10,1,0,0x0,0\n", 70000);
  InputFile input = InputFile::Open(Write("long.log", log)).value();
  const Profile profile = ReplayLog(input, {}, {}, {.title = "", .timeline = false}).value();
  ASSERT_EQ(profile.samples().size(), 2u);
  EXPECT_EQ(profile.samples()[0].weight + profile.samples()[1].weight, std::chrono::seconds(70));

  const Outcome outcome = Process(log, {"--top-down", "--function=spin", "--annotate"});
  EXPECT_THAT(Rows(outcome, "Top down"), ElementsAre("70000 100.0% 70000 spin a.js:1:1"));
  EXPECT_THAT(Rows(outcome, "spin"),
              ElementsAre("70000 100.0% total", "70000 100.0% self", "70000 100.0% (root)"));
  EXPECT_THAT(Rows(outcome, "a.js"), ElementsAre("70000 70000 1"));
}

TEST_F(ViewsTest, AnnotatesAScriptFromDiskIfTheLogLacksItsSource) {
  const std::string script = Write("a.js", "\xEF\xBB\xBFspin();\r\n");
  const std::string log =
      "code-creation,JS,10,1,0x10,8, " + script + ":1:1,0x90,~\ntick,0x10,1,0,0x0,0\n";
  EXPECT_THAT(Rows(Process(log, {"--annotate"}), script), ElementsAre("1 1 1 spin();"));
}

TEST_F(ViewsTest, AnnotatesSource) {
  EXPECT_THAT(RunCommand({"--annotate", DATA_DIRECTORY "/version1.log"}).out, testing::EndsWith(R"(
 [app.js]:
   self    total      line
                         1  function spin(n) {
      1        1         2    while (n--)
      4        6         3      JSON.parse("[1,2]");
                         4  }
      0        7         5  spin(1e6);
)"));
}

}  // namespace
}  // namespace tickvm
