#include <gmock/gmock.h>
#include <zlib.h>

#include <random>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "log/fields.h"
#include "tests/tickproc/support.h"
#include "tools/tickproc/progress_bar.h"

namespace tickvm {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using ReportTest = TickprocTest;
using CommandTest = TickprocTest;

class ReadingTest : public TickprocTest {
 protected:
  std::string Gzip(const std::string& text) const {
    gzFile file = gzopen(Path("scratch.gz").c_str(), "wb");
    gzputs(file, text.c_str());
    gzclose(file);
    return Contents(Path("scratch.gz"));
  }
};

const std::string kCode =
    "v8-version,11,3,244,8,0\n"
    "profiler,begin,1000\n"
    "code-creation,Builtin,2,0,0x1000,64,ArrayPush\n"
    "code-creation,JS,10,5,0x2000,100, app.js:1:1,0x9000,~\n"
    "code-creation,JS,10,6,0x3000,100,fib app.js:2:13,0x9100,~\n";
const std::string kLog = kCode +
                         "tick,0x3010,1000,0,0x0,0,0x2010\n"
                         "code-creation,JS,11,1500,0x4000,400,fib app.js:2:13,0x9100,^\n"
                         "code-move,0x3000,0x5000\n"
                         "tick,0x4010,2000,0,0x0,0,0x5010,0x2010\n"
                         "tick,0x1008,3000,0,0x0,1,0x4020,0x2010\n"
                         "profiler,end\n";

std::string TickAt(const std::string& pc) { return "tick," + pc + ",1,0,0x0,0\n"; }

TEST_F(ReportTest, HasNodesLayout) {
  EXPECT_EQ(Process(kLog).out, "Statistical profiling result from " + Path("test.log") +
                                   R"(, (3 ticks, 0 unaccounted, 0 excluded).

 [Shared libraries]:
   ticks  total  nonlib   name

 [JavaScript]:
   ticks  total  nonlib   name
      1   33.3%   33.3%  JS: ~fib app.js:2:13
      1   33.3%   33.3%  JS: ^fib app.js:2:13
      1   33.3%   33.3%  Builtin: ArrayPush

 [C++]:
   ticks  total  nonlib   name

 [Summary]:
   ticks  total  nonlib   name
      3  100.0%  100.0%  JavaScript
      0    0.0%    0.0%  C++
      1   33.3%   33.3%  GC
      0    0.0%          Shared libraries

 [C++ entry points]:
   ticks    cpp   total   name

 [Bottom up (heavy) profile]:
  Note: percentage shows a share of a particular caller in the total
  amount of its parent calls.
  Callers occupying less than 1.0% are not shown.

   ticks parent  name
      1   33.3%  JS: ~fib app.js:2:13
      1  100.0%    JS: ~<anonymous> app.js:1:1

      1   33.3%  JS: ^fib app.js:2:13
      1  100.0%    JS: ~fib app.js:2:13
      1  100.0%      JS: ~<anonymous> app.js:1:1

      1   33.3%  Builtin: ArrayPush
      1  100.0%    JS: ^fib app.js:2:13
      1  100.0%      JS: ~<anonymous> app.js:1:1

)");
}

TEST_F(ReportTest, RoundsAsJavaScriptDoes) {
  const Outcome outcome = Process(kCode + Repeat(TickAt("0x1000"), 5) +
                                  Repeat(TickAt("0x3000"), 23) + Repeat(TickAt("0x7"), 52));
  EXPECT_THAT(Rows(outcome, "JavaScript"),
              ElementsAre("23 28.8% 28.8% JS: ~fib app.js:2:13", "5 6.3% 6.3% Builtin: ArrayPush"));
  EXPECT_THAT(Rows(outcome, "Bottom up"), Contains("23 28.7% JS: ~fib app.js:2:13"));
}

TEST_F(ReportTest, OrdersTiesByUtf16AndNumbersNamesakes) {
  const Outcome outcome = Process(
      "code-creation,RegExp,0,0,0x10,1,\\ud83d\\ude00\ncode-creation,RegExp,0,0,0x11,1,\\uff21\n"
      "code-creation,RegExp,0,0,0x12,1,a\ncode-creation,RegExp,0,0,0x13,1,a\n" +
      TickAt("0x10") + TickAt("0x11") + TickAt("0x13") + TickAt("0x12"));
  EXPECT_THAT(Rows(outcome, "JavaScript"),
              ElementsAre("1 25.0% 25.0% RegExp: Ａ", "1 25.0% 25.0% RegExp: 😀",
                          "1 25.0% 25.0% RegExp: a {1}", "1 25.0% 25.0% RegExp: a"));
}

TEST_F(ReportTest, ChargesATickToTheCodeThatHeldTheAddressAtTheTime) {
  const Outcome outcome =
      Process(kCode + TickAt("0x3010") + "code-move,0x3000,0x1020\n" + TickAt("0x3010") +
              TickAt("0x1008") + TickAt("0x1030") + "code-delete,0x1020\n" + TickAt("0x1030"));
  EXPECT_THAT(Rows(outcome, "Bottom up"),
              ElementsAre("3 60.0% UNKNOWN", "2 40.0% JS: ~fib app.js:2:13"));
}

TEST_F(ReportTest, KeepsFunctionAddressesApartFromCode) {
  const Outcome outcome =
      Process(kCode + "code-creation,JS,10,7,0x6000,8,inside a:1:1,0x3010,~\n" +
              "code-creation,JS,10,8,0x7000,8,reuser a:1:1,0x9100,~\n" + TickAt("0x3020"));
  EXPECT_THAT(Rows(outcome, "Bottom up"), ElementsAre("1 100.0% JS: ~fib app.js:2:13"));
}

TEST_F(ReportTest, SeesCodeAMultipleOf2To44FromALibrary) {
  const Outcome outcome = Process("shared-library,gone.so,0x100000001000,0x100000002000,0\n" +
                                  kCode + TickAt("0x1008"));
  EXPECT_THAT(Rows(outcome, "Bottom up"), ElementsAre("1 100.0% Builtin: ArrayPush"));
}

TEST_F(ReportTest, TakesTheLongestRangeOfALibraryAndNeverPrintsNan) {
  const Outcome outcome = Process(
      "shared-library,a,b.so,0x1000,0x2000,0\nshared-library,a,b.so,0x1000,0x9000,0\n"
      "shared-library,a,b.so,0x1000,0x3000,0\n" +
      TickAt("0x8000"));
  EXPECT_THAT(Rows(outcome, "Shared libraries"), ElementsAre("1 100.0% a,b.so"));
  EXPECT_THAT(Rows(outcome, "Summary"), Contains("0 0.0% 0.0% JavaScript"));
}

TEST_F(ReportTest, FollowsCallbacksTopOfStackAndRelativeFrames) {
  const auto stack = [&](const std::string& tick) {
    return Rows(Process(kCode + tick), "Bottom up");
  };
  const std::string push = "1 100.0% Builtin: ArrayPush", fib = "1 100.0% JS: ~fib app.js:2:13";
  EXPECT_THAT(stack("tick,0x7,1,1,0x1000,6\n"), ElementsAre(push));
  EXPECT_THAT(stack("tick,0x1000,1,0,0x3000,0\n"), ElementsAre(push, fib));
  EXPECT_THAT(stack("tick,0x3000,1,0,0x1000,0\n"), ElementsAre(fib));
  EXPECT_THAT(stack("tick,0x1000,1,0,0x0,0,overflow,+0x2000,-0x2000\n"),
              ElementsAre(push, fib, push));
}

TEST_F(ReportTest, FiltersTicks) {
  const auto heading = [&](std::vector<std::string> flags, const std::string& log = kLog) {
    const std::string out = Process(log, std::move(flags)).out;
    return out.substr(out.find(", (") + 3, out.find(").") - out.find(", (") - 3);
  };
  EXPECT_EQ(heading({"-j", "--gc"}), "3 ticks, 0 unaccounted, 2 excluded");
  EXPECT_EQ(heading({"-j", "--gc", "-j"}), "3 ticks, 0 unaccounted, 1 excluded");
  EXPECT_EQ(heading({"--range=2,x"}), "2 ticks, 0 unaccounted, 0 excluded");
  EXPECT_EQ(heading({"--range=,1"}), "1 ticks, 0 unaccounted, 0 excluded");
  EXPECT_EQ(heading({"-ni"}, kLog + "tick,0x1000,1,0,0x0,8\n"),
            "4 ticks, 0 unaccounted, 1 excluded");

  const std::string timed =
      kCode + Repeat(TickAt("0x1000") + "current-time,1\n", 4) + TickAt("0x1");
  EXPECT_EQ(heading({"--timed-range"}, timed), "3 ticks, 0 unaccounted, 0 excluded");
  EXPECT_EQ(heading({"--ptr"}, timed), "2 ticks, 0 unaccounted, 0 excluded");
}

TEST_F(ReportTest, ABareSeparateFlagMeansFalse) {
  const std::string caller = "2 66.7% 66.7% JS: ^fib app.js:2:13";
  EXPECT_THAT(Rows(Process(kLog, {"--separate-builtins"}), "JavaScript"), Contains(caller));
  EXPECT_THAT(Rows(Process(kLog, {"--separate-builtins=1"}), "JavaScript"), Not(Contains(caller)));
}

TEST_F(ReportTest, CanChargeBaselineHandlersToTheirCallers) {
  const std::string log = absl::StrReplaceAll(kLog, {{"ArrayPush", "BaselineLeaveFrame"}});
  const std::string caller = "2 66.7% 66.7% JS: ^fib app.js:2:13";
  EXPECT_THAT(Rows(Process(log), "JavaScript"), Not(Contains(caller)));
  EXPECT_THAT(Rows(Process(log, {"--separate-sparkplug-handlers=false"}), "JavaScript"),
              Contains(caller));
}

TEST_F(ReportTest, ASourceMapAddsOriginalPlacesToItsOwnScript) {
  const std::string map = R"({"version": 3, "sources": ["/src/app.ts"], "mappings": ";YAIE"})";
  const std::string log = kCode + "code-creation,JS,10,6,0x6000,8,f webapp.js:2:13,0x9200,~\n" +
                          TickAt("0x3000") + TickAt("0x6000");
  EXPECT_THAT(Rows(Process(log, {"--source-map=" + Write("app.js.map", map)}), "Bottom up"),
              ElementsAre("1 50.0% JS: ~f webapp.js:2:13",
                          "1 50.0% /src/app.ts:5:3 -> JS: ~fib app.js:2:13"));
  EXPECT_THAT(Process(log, {"--source-map=" + Write("other.js.map", map)}).err,
              HasSubstr("no function in a script called other.js"));
  EXPECT_EQ(Process(log, {"--source-map=" + Path("missing.map")}).status, 1);
}

TEST_F(ReportTest, StatisticsSeeTheInterpreterInsideV8sBinary) {
  const Outcome outcome = Process(
      "shared-library,gone,0x1000,0x2000,0\ncode-creation,BytecodeHandler,0,0,0x1100,8,Add\n" +
          TickAt("0x1100") + TickAt("0x1200"),
      {"--stats"});
  EXPECT_THAT(Rows(outcome, "Shared libraries"), ElementsAre("2 100.0% gone"));
  EXPECT_THAT(Rows(outcome, "Tiers"),
              ElementsAre("1 50.0% interpreted", "1 50.0% libraries, outside any symbol"));
}

TEST_F(ReportTest, StatisticsGiveEachLossItsReason) {
  const Outcome outcome = Process(Contents(DATA_DIRECTORY "/version1.log") + TickAt("0x0") +
                                      Repeat(TickAt("0x77"), 4) + "tick\n",
                                  {"--stats"});
  EXPECT_THAT(Rows(outcome, "Tiers"), ElementsAre("1 10.0% interpreted", "1 10.0% baseline",
                                                  "3 30.0% built-ins and stubs"));
  EXPECT_THAT(Rows(outcome, "Unaccounted"),
              ElementsAre("1 10.0% no stack was taken",
                          "4 40.0% the address is in no logged code or library"));
  EXPECT_THAT(Rows(outcome, "VM states"), ElementsAre(HasSubstr("9 90.0%"), HasSubstr("1 10.0%")));
  EXPECT_THAT(Rows(outcome, "Dropped"), ElementsAre("3 30.0% the buffer was full"));
  EXPECT_THAT(Rows(outcome, "Log"), Contains("1 bad records"));
}

TEST_F(ReadingTest, AnyNameSurvives) {
  const auto shown = [&](const std::string& name) {
    const Outcome outcome =
        Process("code-creation,JS,10,5,0x20,8," + name + " a.js:1:1,0x90,o*'\n" + TickAt("0x20"));
    EXPECT_THAT(outcome.err, IsEmpty());
    const size_t start = outcome.out.find("JS: *") + 5;
    return outcome.out.substr(start, outcome.out.find(" a.js:1:1\n") - start);
  };
  EXPECT_EQ(shown("split, \"ünï\""), "split, \"ünï\"");
  EXPECT_EQ(shown("a\\x2Cb\\\\c\\xfc\\u4e2d"), "a,b\\cü中");
  EXPECT_EQ(shown("stray\\q\\x\\u12\\"), "stray\\q\\x\\u12\\");
  EXPECT_EQ(shown("one\n\ntwo, three"), "one\\n\\ntwo, three");
  EXPECT_EQ(shown("\x1b[2J\\x07\\x9b"), "\\x1b[2J\\x07\\x9b");
  EXPECT_EQ(shown("\xff\\ud800"), "\uFFFD\uFFFD");
}

TEST_F(ReadingTest, PreprocessedJsonHasNoRawControlCharacters) {
  EXPECT_THAT(
      Process("code-creation,RegExp,0,0,0x10,1,\\x1b\\x7f\\x9b\\xa9\n", {"--preprocess"}).out,
      HasSubstr(R"("\u001B\u007f\u009b©")"));
}

TEST_F(ReadingTest, RefusesALineOverTheLimit) {
  const Outcome outcome = Process(Gzip(kCode) + Repeat(Gzip(std::string(1 << 20, 'x')), 1025));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("test.log:6: the line is over the limit of 1 GiB"));
}

TEST_F(ReadingTest, AFileAsUsersSaveItGivesTheCleanReport) {
  const std::string clean = Process(kLog).out;
  for (const std::string& log : {absl::StrReplaceAll(kLog, {{"\n", "\r\n"}}), "\xEF\xBB\xBF" + kLog,
                                 "\n" + absl::StrReplaceAll(kLog, {{"\n", "\n\n \n"}}),
                                 kLog.substr(0, kLog.size() - 1), kLog + "shared-library-end \n",
                                 kLog + "script-source,1,a," + std::string(3 << 20, 'x') + "\n"}) {
    const Outcome outcome = Process(log);
    EXPECT_EQ(outcome.out, clean);
    EXPECT_THAT(outcome.err, IsEmpty());
  }
  const Outcome torn = Process(kLog + "tick,0x4010,2000,0,0x0,0,0x50");
  EXPECT_EQ(torn.out, clean);
  EXPECT_THAT(torn.err, HasSubstr("test.log:12: the last line is unfinished"));
}

TEST_F(ReadingTest, ReadsGzipEvenIfItEndsEarly) {
  const std::string zipped = Gzip(kLog);
  EXPECT_EQ(Process(zipped).out, Process(kLog).out);

  const Outcome cut = Process(zipped.substr(0, zipped.size() - 4));
  EXPECT_EQ(cut.out, Process(kLog).out);
  EXPECT_THAT(cut.err, HasSubstr("ends early"));
}

TEST_F(ReadingTest, SkipsABadRecordAndGivesItsLine) {
  const Outcome outcome =
      Process(kLog + "tick,0x3010,soon,0,0x0,0\ncode-move,0x1\n\x1b?\nnew,x,1\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, Process(kLog).out);
  EXPECT_EQ(absl::StrReplaceAll(outcome.err, {{"tickproc: " + Path("test.log"), ""}}),
            ":12: bad tick record: \"soon\" is not a number\n"
            ":13: bad code-move record: too few fields\n"
            ":14: \"\\x1b?\" is not a record\n");
}

TEST_F(ReadingTest, ReportsABadFirstLine) {
  const Outcome outcome = Process("not a record\n" + kLog);
  EXPECT_EQ(outcome.out, Process(kLog).out);
  EXPECT_THAT(outcome.err, HasSubstr("test.log:1: "));
}

TEST_F(ReadingTest, RefusesWhatIsNoTickLog) {
  for (const std::string& text : {std::string("a,b\n1,2\n"), std::string("tick,tock\n")}) {
    const Outcome outcome = Process(text);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("test.log is not a tick log"));
    EXPECT_THAT(outcome.out, IsEmpty());
  }
  EXPECT_THAT(Process("").err, testing::EndsWith("test.log is empty\n"));
  EXPECT_THAT(Process(absl::StrReplaceAll(kLog, {{"\n", "\r"}})).err, HasSubstr("CR alone"));
  EXPECT_THAT(Process("tickvm-log,2,whatever\n").err, HasSubstr("version 2"));
}

TEST_F(ReadingTest, ParsesAddressesOfEveryLength) {
  std::mt19937_64 random(1);
  std::vector<Address> expected, parsed;
  std::string line;
  for (int i = 0; i < 5000; ++i) {
    expected.push_back(random() >> (random() % 16 * 4));
    absl::StrAppend(&line, i ? ",0x" : "0x", absl::Hex(expected.back()));
  }
  Fields fields(line);
  fields.Stack(0, parsed);
  EXPECT_TRUE(fields.ok());
  EXPECT_EQ(parsed, expected);

  Fields bad("0x12,0x1g,0x123456789abc,0x123456789abc");
  bad.Stack(0, parsed);
  EXPECT_EQ(bad.error(), "\"0x1g\" is not an address");
}

TEST_F(ReadingTest, SurvivesDamageAnywhere) {
  const std::string whole = Contents(DATA_DIRECTORY "/version1.log");
  const std::string damage[] = {",", "\n", "\\", "-", "99999999999999999", "0x", ""};
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    std::string log = whole;
    for (int i = 0; i < 8; ++i) {
      log.replace(random() % log.size(), random() % 4, damage[random() % std::size(damage)]);
    }
    for (const char* job : {"--stats", "--preprocess", "--top-down", "--annotate"}) {
      const Outcome outcome = Process(log, {job});
      EXPECT_THAT(outcome.status == 0 ? outcome.out : outcome.err, Not(IsEmpty())) << log;
    }
  }
}

TEST_F(CommandTest, ExitsAsNodeDoes) {
  EXPECT_EQ(Process(kLog, {"--no-such-flag"}).status, 2);
  EXPECT_EQ(Process(kLog, {"--call-graph-size=many"}).status, 2);
  EXPECT_EQ(Process(kLog, {"--preprocess", "--top-down"}).status, 2);
  const Outcome missing = RunCommand({Path("missing.log")});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, AllOf(HasSubstr("missing.log"), HasSubstr("No such file")));
}

TEST_F(CommandTest, AnEmptyValueDoesNotSwallowTheLog) {
  for (const char* flag : {"--target=", "--range=", "--separate-stubs="}) {
    EXPECT_EQ(Process(kLog, {flag}).out, Process(kLog).out) << flag;
  }
}

TEST_F(CommandTest, WritesToAFileButNeverOverItsInput) {
  EXPECT_EQ(Process(kLog, {"--output=" + Path("report.txt")}).status, 0);
  EXPECT_EQ(Contents(Path("report.txt")), Process(kLog).out);
  EXPECT_EQ(Process(kLog, {"--preprocess", "--output=" + Path("v8.json")}).status, 0);
  EXPECT_EQ(Process("no log\n", {"--preprocess", "--output=" + Path("v8.json")}).status, 1);
  EXPECT_EQ(Contents(Path("v8.json")), Process(kLog, {"--preprocess"}).out);
  EXPECT_EQ(Process(kLog, {"--output=" + Path("./test.log")}).status, 1);
  EXPECT_EQ(Contents(Path("test.log")), kLog);
}

TEST(ProgressBarTest, AppearsOnlyAfterASecond) {
  std::ostringstream terminal;
  const ProgressBar::Clock::time_point start;
  ProgressBar bar(terminal, start);
  bar.Update(1'000'000, 8'000'000, start + std::chrono::milliseconds(999));
  bar.Erase();
  EXPECT_THAT(terminal.str(), IsEmpty());
  bar.Update(4'000'000, 8'000'000, start + std::chrono::seconds(1));
  EXPECT_THAT(terminal.str(), HasSubstr("50%  4 MB"));
}

}  // namespace
}  // namespace tickvm
