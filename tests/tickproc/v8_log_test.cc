// What V8's logs say only indirectly: inlined frames, waits, exits and the system that wrote them.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "profiler/stream/tick_log_writer.h"
#include "tests/tickproc/support.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using V8LogTest = TickprocTest;

// `outer` has inlined `middle`, which has inlined `leaf` of another script, whose address has
// moved. Each line of the scripts is two characters long.
const std::string kInlinedCode =
    "script-source,1,a.js,1\\n2\\n3\\n4\\n\n"
    "script-source,2,b.js,1\\n2\\n3\\n4\\n5\\n6\\n\n"
    "code-creation,JS,10,1,0x10,8,leaf b.js:5:1,0x90,~\n"
    "code-source-info,0x10,2,8,11,C0O8,,\n"
    "code-creation,JS,10,1,0x20,8,middle a.js:1:1,0x91,~\n"
    "sfi-move,0x90,0x99\n"
    "code-creation,JS,13,1,0x100,64,outer a.js:3:1,0x92,*\n"
    "code-source-info,0x100,1,4,7,C0O4C16O10I1C32O0I0C48O4I2,F1O6F0O2I0FO6,S0x99S0x91\n";

// Each sample's stack, as "function:line > ...".
std::vector<std::string> StacksWithLines(const Profile& profile) {
  std::vector<std::string> stacks;
  for (const Profile::Sample& sample : profile.samples()) {
    std::string& text = stacks.emplace_back();
    for (StackId id = sample.stack; id != StackId::kEmpty; id = profile[id].caller) {
      const Profile::Frame& frame = profile[profile[id].frame];
      text = absl::StrCat(profile[frame.function].name, ":", frame.line, text.empty() ? "" : " > ",
                          text);
    }
  }
  return stacks;
}

TEST_F(V8LogTest, GivesInlinedFunctionsTheirFramesAndLines) {
  const Profile profile =
      Replay(kInlinedCode +
             "tick,0x108,1,0,0x0,0\ntick,0x118,2,0,0x0,0\ntick,0x128,3,0,0x0,0\n"
             "tick,0x138,4,0,0x0,0\ntick,0x10,5,0,0x0,0,0x120\n");
  EXPECT_THAT(StacksWithLines(profile),
              ElementsAre("outer:3", "outer:4 > middle:2 > leaf:6", "outer:4 > middle:1",
                          "outer:4 > outer:3", "outer:4 > middle:2 > leaf:6 > leaf:5"));
}

TEST_F(V8LogTest, KeepsEvalsApartAndNamesThemByTheirSourceUrl) {
  std::string log;
  int id = 0;
  for (const char* source : {R"(one\n//# sourceURL=old.js\n//# sourceURL=my-eval.js \n})", "two",
                             "three('//# sourceURL=quoted.js')"}) {
    const std::string code = absl::StrCat("0x", ++id, "00");
    absl::StrAppend(&log, "script-source,", id, ",<unknown>,", source, "\ncode-creation,JS,10,1,",
                    code, ",8,f :1:1,0x9", id, ",~\ncode-source-info,", code, ",", id,
                    ",0,3,C0O0,,\ntick,", code, ",", id, ",0,0x0,0\n");
  }
  EXPECT_THAT(Stacks(Replay(log)), ElementsAre("f", "f", "f"));
  EXPECT_THAT(Rows(Process(log, {"--annotate=my-eval"}), "my-eval.js"),
              testing::Contains("1 1 1 one"));
  EXPECT_THAT(Process(log, {"--annotate=<anonymous>"}).out,
              testing::AllOf(HasSubstr("1  two"), HasSubstr("1  three")));
}

TEST_F(V8LogTest, BlamesTheRangeForExitsOutsideIt) {
  const std::string log = kInlinedCode +
                          "code-deopt,5000,64,0x100,-1,4,deopt-eager,<a.js:3:1>,not a Smi\n"
                          "tick,0x108,1,0,0x0,0\n";
  EXPECT_THAT(Process(log, {"--deopts"}).out, HasSubstr("not a Smi"));
  EXPECT_THAT(Process(log, {"--deopts", "--range=0,1"}).out,
              testing::AllOf(HasSubstr("none within --range"), Not(HasSubstr("Only tick logs"))));
}

TEST_F(V8LogTest, LeavesInlinedFunctionsOutOfNodesReport) {
  EXPECT_THAT(Rows(Process(kInlinedCode + "tick,0x118,1,0,0x0,0\n"), "JavaScript"),
              ElementsAre("1 100.0% 100.0% JS: *outer a.js:3:1"));
}

TEST_F(V8LogTest, SaysWhenItLacksTheInliningTables) {
  const std::string tick = "tick,0x118,1,0,0x0,0\n";
  const std::string bare = "code-creation,JS,13,1,0x100,64,outer a.js:3:1,0x92,*\n" + tick;
  EXPECT_THAT(Process(bare, {"--top"}).out, HasSubstr("counted in their callers"));
  EXPECT_THAT(Process(bare, {"--format=folded", "--output=" + Path("out")}).err,
              HasSubstr("counted in their callers"));
  EXPECT_THAT(Process(kInlinedCode + tick, {"--top"}).out, Not(HasSubstr("callers")));
}

TEST_F(V8LogTest, OurOwnLogCarriesInliningsAndExits) {
  struct Positions final : PositionTable {
    std::vector<LineEntry> Decode() const override { return {{0, 2, 1}, {8, 7, 1, InliningId{1}}}; }
    std::vector<Inlining> DecodeInlinings() const override { return {{callee, 3, 1}}; }
    std::shared_ptr<const FunctionInfo> callee;
  };
  const auto function = [](const char* name, uint32_t id, const char* url) {
    return std::make_shared<FunctionInfo>(
        FunctionInfo{name, std::make_shared<ScriptInfo>(ScriptInfo{id, url, ""}), 1, 1});
  };
  const auto positions = std::make_shared<Positions>();
  positions->callee = function("callee", 2, "b,c.js");
  const std::unique_ptr<TickLogWriter> writer = TickLogWriter::Create(Path("own.log")).value();
  StreamStart start;
  start.process_id = 1;
  writer->OnStart(start);
  writer->OnCodeCreated({0x100, 0x110},
                        {CodeKind::kOptimized, function("caller", 1, "a.js"), positions});
  const Address stack[] = {0x108};
  Tick tick;
  tick.stack = stack;
  writer->OnTick(tick);
  writer->OnDeopt({.code = {0x100, 0x110},
                   .inlining = InliningId{1},
                   .url = "b,c.js",
                   .line = 7,
                   .column = 4,
                   .reason = "wrong shape"});
  writer->OnEnd({});

  EXPECT_THAT(StacksWithLines(Replay(Contents(Path("own.log")))),
              ElementsAre("caller:3 > callee:7"));
  EXPECT_THAT(Rows(RunCommand({"--deopts", Path("own.log")}), "Exits"),
              ElementsAre("1 callee b,c.js:7:4 wrong shape (deopt-eager)"));
  EXPECT_THAT(
      RunCommand({Path("own.log")}).out,
      testing::ContainsRegex("1 +100.0% +JS: .callee b,c.js:1:1\n +1 +100.0% +JS: .caller"));
}

// Ten ticks 1.1 ms apart, twice, with `wait` milliseconds between.
std::string LogWithWait(int wait, const std::string& platform = "linux") {
  std::string log = absl::StrCat("v8-platform,", platform, ",", platform, "\nprofiler,begin,1000\n",
                                 "code-creation,JS,10,1,0x10,8,busy a.js:1:1,0x90,~\n");
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&log, "tick,0x10,", 1100 * i + (i < 10 ? 0 : 1000 * wait), ",0,0x0,0\n");
  }
  return log;
}

TEST_F(V8LogTest, CountsAGapBetweenTicksAsAWait) {
  EXPECT_THAT(Rows(Process(LogWithWait(478), {"--top"}), "Top by self"),
              ElementsAre("478.0 95.6% 478.0 95.6% (idle)", "22.0 4.4% 22.0 4.4% busy a.js:1:1"));
  EXPECT_THAT(Rows(Process(LogWithWait(478), {"--top", "--no-idle"}), "Top by self"),
              ElementsAre("22.0 100.0% 22.0 100.0% busy a.js:1:1"));
}

TEST_F(V8LogTest, RunsThatDifferOnlyInTheirWaitsCompareAsEqual) {
  RunCommand({"--compare", "--output=" + Path("out"), Write("a.log", LogWithWait(10)),
              Write("b.log", LogWithWait(5000))});
  EXPECT_THAT(Contents(Path("out")), HasSubstr("22.0       22.0       +0.0"));
}

TEST_F(V8LogTest, AnIdleServersWorkIsNotUnderTheThreshold) {
  EXPECT_THAT(Rows(Process(LogWithWait(100'000), {"--top-down"}), "Top down"),
              ElementsAre(HasSubstr("(idle)"), "20 0.0% 20 busy a.js:1:1"));
}

TEST_F(V8LogTest, OnWindowsTicksGoOnWhileWaiting) {
  EXPECT_THAT(Rows(Process(LogWithWait(19, "windows"), {"--top"}), "Top by self"),
              ElementsAre("42.0 100.0% 42.0 100.0% busy a.js:1:1"));
}

TEST_F(V8LogTest, CountsExitsByPlaceAndReason) {
  const std::string log =
      kInlinedCode +
      Repeat(
          "code-deopt,5000,64,0x100,1,10,deopt-eager,<b.js:6:1> inlined at <a.js:2:1>,not a Smi\n",
          2) +
      "code-deopt,9000,64,0x100,-1,-1,dependency-change,<unknown>,code dependencies\n";
  const Outcome outcome = Process(log, {"--deopts"});
  EXPECT_THAT(Rows(outcome, "Exits"),
              ElementsAre("2 leaf b.js:6:1 not a Smi (deopt-eager)",
                          "1 outer a.js:3:1 code dependencies (dependency-change)"));
  EXPECT_THAT(outcome.err, IsEmpty());
  EXPECT_EQ(Rows(Process(log, {"--deopts", "--range=8,"}), "Exits").size(), 1u);
  EXPECT_THAT(Process(kInlinedCode, {"--deopts"}).out, HasSubstr("--log-deopt"));
}

TEST_F(V8LogTest, MarksMegamorphicLines) {
  const Outcome outcome =
      Process(kInlinedCode +
                  "LoadIC,0x12,1,5,1,1,P,0x7,y,,\nLoadIC,0x12,1,5,1,P,N,0x7,x,,\n"
                  "KeyedStoreIC,0x118,1,99,1,N,N,0x7,k,,\ntick,0x10,1,0,0x0,0\n",
              {"--annotate=b.js"});
  EXPECT_THAT(outcome.out, HasSubstr("5  5  <- megamorphic: LoadIC of x, column 1 (1x)\n"));
  EXPECT_THAT(outcome.out, HasSubstr("6  6  <- megamorphic: KeyedStoreIC, column 1 (1x)\n"));
}

class OtherSystemTest : public TickprocTest {
 protected:
  const std::string tick_ = "tick," + SampleAddress("_ZN4host4DrawEi") + ",1,0,0x0,0\n";
};

TEST_F(OtherSystemTest, TakesNoNamesFromALocalFileOfTheSamePath) {
  const std::string log = SampleLibraryRecord() + tick_;
  EXPECT_THAT(Rows(Process(log), "C++]"), Not(IsEmpty()));
  EXPECT_THAT(Rows(Process("v8-platform,macos,macos\n" + log), "C++]"), IsEmpty());
  for (const char* flag : {"--mac", "--windows"}) {
    EXPECT_EQ(Rows(Process(log, {flag}), "Shared libraries").size(), 1u);
  }
}

TEST_F(OtherSystemTest, TakesAnApksSymbolsFromTheLibraryInIt) {
  std::string log = SampleLibraryRecord() + tick_;
  log.replace(log.find(SAMPLE_LIBRARY), sizeof SAMPLE_LIBRARY - 1, "/data/app/base.apk");
  EXPECT_THAT(Rows(Process(log), "C++]"), IsEmpty());
  EXPECT_THAT(Rows(Process(log, {"--apk-embedded-library=" SAMPLE_LIBRARY}), "C++]"),
              Not(IsEmpty()));
}

TEST_F(OtherSystemTest, SerializesSymbolsWithTheirAddresses) {
  // SampleAddress gives the second byte of a function.
  const uint64_t start = std::stoull(SampleAddress("_ZN4host4DrawEi"), nullptr, 16) - 1;
  EXPECT_THAT(Process(SampleLibraryRecord(), {"--serialize-vm-symbols"}).out,
              HasSubstr(absl::StrCat("\",", start, ",")));
}

TEST_F(V8LogTest, RefusesALogThatIsMostlyBad) {
  const Outcome outcome =
      Process(kInlinedCode + "tick,0x10,1,0,0x0,0\n" + Repeat("tick,what,1,0,0x0,0\n", 2));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("2 of its 3 ticks are bad"));
  EXPECT_EQ(Process("profiler,end\n" + Repeat("code-move,x\n", 2)).status, 1);
}

TEST_F(V8LogTest, HintsAtWhyThereAreNoTicks) {
  EXPECT_THAT(Process(kInlinedCode).err, HasSubstr("has no ticks. Either"));
  EXPECT_THAT(Process(LogWithWait(0), {"--top", "--range=900,"}).err,
              HasSubstr("that the options keep"));
}

}  // namespace
}  // namespace tickvm
