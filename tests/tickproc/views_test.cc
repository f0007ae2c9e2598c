// The views of profiles that are no logs, and the options that narrow them.

#include <gmock/gmock.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/tickproc/support.h"
#include "tickvm/export.h"
#include "tickvm/profile_builder.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ProfileViewsTest : public TickprocTest {
 protected:
  // As Node writes it: `count` samples of one function, which starts at 2:14 of `url`.
  std::string WriteV8Profile(const std::string& file, const std::string& name, int count,
                             int interval = 1000, int start = 0,
                             const std::string& url = "a.js") const {
    return Write(
        file, absl::StrCat(
                  R"j({"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
            {"id":2,"callFrame":{"functionName":")j",
                  name, R"(","url":")", url,
                  R"(","lineNumber":1,"columnNumber":13},"positionTicks":[{"line":3,"ticks":)",
                  count, R"(}]}],"startTime":)", start, R"(,"endTime":)", start + count * interval,
                  R"(,"samples":[2)", Repeat(",2", count - 1), R"(],"timeDeltas":[0)",
                  Repeat(absl::StrCat(",", interval), count - 1), "]}"));
  }

  // Adds to the profile of View. `path` is "name@url>name@url", and a frame's line is its depth.
  void Add(int count, const std::string& path, std::vector<Label> labels = {}) {
    StackId stack = StackId::kEmpty;
    int line = 0;
    for (const absl::string_view frame : absl::StrSplit(path, '>')) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(frame, absl::MaxSplits('@', 1));
      const FunctionId function = builder_.AddFunction(
          {parts.first, FunctionKind::kScript, builder_.AddScript(parts.second)});
      stack = builder_.AddStack(stack, builder_.AddFrame({function, Tier::kNone, ++line}));
    }
    for (int i = 0; i < count; ++i) {
      builder_.AddSample({.time = std::chrono::milliseconds(builder_.partial().samples().size()),
                          .stack = stack,
                          .labels = builder_.AddLabels(labels)});
    }
  }

  void AddApp() {
    Add(50,
        "main@/app/index.js>parse@/app/node_modules/@s/p/index.js>lex@/app/node_modules/@s/p/"
        "lex.js",
        {{"route", "/a"}});
    Add(30, R"(main@/app/index.js>draw@C:\app\node_modules\ui\index.js>read@node:fs)",
        {{"route", "/b"}});
    Add(20, "main@/app/index.js>read@node:fs");
  }

  Outcome View(std::vector<std::string> arguments) {
    if (json_.empty())
      json_ = ExportProfile(std::move(builder_).Build(), ProfileFormat::kCpuProfile);
    return Process(json_, std::move(arguments));
  }

  ProfileBuilder builder_;
  std::string json_;
};

TEST_F(ProfileViewsTest, PlainlyPrintsTheTopFunctionsAndTellsFilesApart) {
  AddApp();
  EXPECT_THAT(Rows(View({}), "Top by self"), ElementsAre("50.0 50.0% 50.0 50.0% lex lex.js",
                                                         "50.0 50.0% 50.0 50.0% read node:fs"));
  EXPECT_THAT(Rows(View({}), "Top by total"),
              ElementsAre("0.0 0.0% 100.0 100.0% main app/index.js", HasSubstr("lex"),
                          HasSubstr("read"), "0.0 0.0% 50.0 50.0% parse p/index.js",
                          R"(0.0 0.0% 30.0 30.0% draw ui\index.js)"));
  EXPECT_EQ(Rows(View({"--top=2"}), "Top by total").size(), 2u);
}

TEST_F(ProfileViewsTest, TreesTakeAThresholdAndADepth) {
  AddApp();
  EXPECT_THAT(
      Rows(View({"--bottom-up", "--depth=2"}), "Bottom up"),
      testing::UnorderedElementsAre("50 50.0% 50 lex", "50 50.0% 0 parse", "50 50.0% 50 read",
                                    "30 30.0% 0 draw", "20 20.0% 0 main"));
  EXPECT_THAT(Rows(View({"--top-down", "--depth=2", "--threshold=25"}), "Top down"),
              ElementsAre("100 100.0% 0 main", "50 50.0% 0 parse", "30 30.0% 0 draw"));
  EXPECT_EQ(View({"--top-down", "--threshold=many"}).status, 2);
}

TEST_F(ProfileViewsTest, GroupsByPackageOrFile) {
  AddApp();
  EXPECT_THAT(Rows(View({"--group-by=package", "--top-down"}), "Top down"),
              ElementsAre("100 100.0% 0 (application)", "50 50.0% 50 @s/p", "30 30.0% 0 ui",
                          "30 30.0% 30 (node)", "20 20.0% 20 (node)"));
  EXPECT_THAT(Rows(View({"--group-by=file"}), "Top by total"),
              testing::Contains("0.0 0.0% 50.0 50.0% p/index.js"));
}

TEST_F(ProfileViewsTest, ChargesHiddenFramesToTheirCallers) {
  AddApp();
  EXPECT_THAT(Rows(View({"--hide=node_modules", "--hide=lex", "--top-down"}), "Top down"),
              ElementsAre("100 100.0% 50 main", "50 50.0% 50 read"));
}

TEST_F(ProfileViewsTest, HidesWorkThatHasNoCaller) {
  Add(10, "main@a.js");
  for (const VmState state : {VmState::kIdle, VmState::kGc, VmState::kOther}) {
    builder_.AddSample(
        {.time = std::chrono::milliseconds(builder_.partial().samples().size()), .state = state});
  }
  for (const std::string name : {"(idle)", "(garbage collector)", "(program)"}) {
    EXPECT_THAT(View({"--top-down"}).out, HasSubstr(name));
    EXPECT_THAT(View({"--top-down", "--hide=" + name}).out,
                testing::AllOf(HasSubstr("main"), Not(HasSubstr(name))));
  }
}

TEST_F(ProfileViewsTest, RefusesToWritePlainTextUnderAGzipName) {
  AddApp();
  EXPECT_THAT(View({"--output=" + Path("o.cpuprofile.gz")}).err, HasSubstr("only pprof"));
  EXPECT_FALSE(std::filesystem::exists(Path("o.cpuprofile.gz")));
  EXPECT_EQ(View({"--output=" + Path("o.pb.gz")}).status, 0);
}

TEST_F(ProfileViewsTest, SaysWhyAScriptHasNoText) {
  Add(1, "f@my-eval.js");
  EXPECT_THAT(View({"--annotate"}).out, HasSubstr("does not hold this script's text"));
}

TEST_F(ProfileViewsTest, KeepsTheSamplesOfALabel) {
  AddApp();
  EXPECT_THAT(Rows(View({"--label=route=/b"}), "Top by self"),
              ElementsAre("30.0 100.0% 30.0 100.0% read node:fs"));
  EXPECT_EQ(Rows(View({"--label=route=/a", "--label=route=/b"}), "Top by self").size(), 2u);
  EXPECT_THAT(View({"--label=route=/c"}).err,
              HasSubstr("it has --label=route=/a, --label=route=/b"));
}

TEST_F(ProfileViewsTest, WeighsSamplesByTheTimeTheyStandFor) {
  const std::string fine = WriteV8Profile("fine", "fine", 200, 100);
  const std::string coarse = WriteV8Profile("coarse", "coarse", 20);
  EXPECT_THAT(Rows(RunCommand({"--top-down", coarse, fine}), "Top down"),
              ElementsAre("200 50.0% 200 coarse a.js:2:14", "200 50.0% 200 fine a.js:2:14"));
  RunCommand({"--output=" + Path("out.folded"), coarse, fine});
  EXPECT_EQ(Contents(Path("out.folded")), "coarse a.js:2 200\nfine a.js:2 200\n");
}

TEST_F(ProfileViewsTest, PutsAProcesssWorkersSideBySide) {
  const std::vector<std::string> files = {
      WriteV8Profile("CPU.20270101.120000.77.1.002.cpuprofile", "work", 100, 1000, 510'000),
      WriteV8Profile("CPU.20270101.120000.77.2.003.cpuprofile", "work", 100, 1000, 700'000),
      WriteV8Profile("CPU.20270101.120000.77.0.001.cpuprofile", "wait", 400, 1000, 500'000)};
  RunCommand({"--output=" + Path("all.cpuprofile"), files[0], files[1], files[2]});
  const Profile all = ParseCpuProfile(Contents(Path("all.cpuprofile"))).value();
  EXPECT_EQ(all.info().end - all.info().start, std::chrono::milliseconds(400));
  EXPECT_THAT(RunCommand(files).out, HasSubstr("  worker 2: 100.0 ms\n"));
  EXPECT_THAT(Rows(RunCommand({"--thread=main", Path("all.cpuprofile")}), "Top by self"),
              ElementsAre("400.0 100.0% 400.0 100.0% wait a.js:2:14"));
}

TEST_F(ProfileViewsTest, OurOwnCpuProfileHasLineTotalsForAnyRange) {
  Add(3, "main@a.js>f@a.js");
  Add(2, "main@a.js>g@a.js>h@a.js");
  EXPECT_THAT(Rows(View({"--annotate"}), "a.js"), ElementsAre("0 5 1", "3 5 2", "2 2 3"));
  EXPECT_THAT(Rows(View({"--annotate", "--range=0,2"}), "a.js"), ElementsAre("0 3 1", "3 3 2"));
}

TEST_F(ProfileViewsTest, V8sCpuProfileHasNoLineTotalsAndNoLinesForARange) {
  const std::string file = WriteV8Profile("in", "f", 10);
  const Outcome whole = RunCommand({"--annotate", file});
  EXPECT_THAT(Rows(whole, "a.js"), ElementsAre("10 3"));
  EXPECT_THAT(whole.out, HasSubstr("lines have no totals"));
  EXPECT_THAT(RunCommand({"--annotate", "--range=0,4", file}).err,
              HasSubstr("only for its whole run"));
}

const std::string kSpinSource = "// Latin-1: caf\xE9.\nfunction spin() {\n  for (;;);\n}\n";

TEST_F(ProfileViewsTest, NoticesAChangedSourceByWhereItsFunctionsStart) {
  const std::string script = Write("spin.js", kSpinSource);
  const std::string file = WriteV8Profile("in", "spin", 10, 1000, 0, script);
  const auto annotated = [&] { return RunCommand({"--annotate", file}).out; };
  EXPECT_THAT(annotated(), testing::AllOf(HasSubstr("for (;;)"), Not(HasSubstr("The file"))));
  std::filesystem::last_write_time(
      script, std::filesystem::last_write_time(file) + std::chrono::seconds(5));
  EXPECT_THAT(annotated(),
              testing::AllOf(HasSubstr("for (;;)"), HasSubstr("newer than the profile")));
  Write("spin.js", "// One more line.\n" + kSpinSource);
  EXPECT_THAT(annotated(), testing::AllOf(HasSubstr("has changed"), Not(HasSubstr("for (;;)"))));
}

TEST_F(ProfileViewsTest, NoticesAnyChangeToTheSourceOfOurOwnCpuProfile) {
  const std::string script = Write("spin.js", "\uFEFF" + kSpinSource);
  builder_.AddScript(script, std::make_shared<std::string>(kSpinSource));
  Add(1, "spin@" + script);
  EXPECT_THAT(View({"--annotate"}).out, Not(HasSubstr("The file")));
  Write("spin.js", kSpinSource + "spin();");
  EXPECT_THAT(View({"--annotate"}).out, HasSubstr("has changed"));
}

}  // namespace
}  // namespace tickvm
