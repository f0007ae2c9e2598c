// The inputs that are JSON, and the files that are refused.

#include <gmock/gmock.h>
#include <zlib.h>

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "profiler/io/json_scanner.h"
#include "profiler/readers/json_profile.h"
#include "tests/tickproc/support.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class InputsTest : public TickprocTest {
 protected:
  Profile Read(const std::string& json) const {
    InputFile input = InputFile::Open(Write("input", json)).value();
    return exporter::ReadJsonProfile(input).value();
  }
  std::vector<std::string> TopRows(const std::string& json) const {
    return Rows(Process(json), "Top by self");
  }
};

// Thread 7 runs `work` for 3 ms on line 5, and then `main` for 2. Another thread writes the chunks.
const std::vector<std::string> kTraceEvents = {
    R"({"name":"thread_name","ph":"M","pid":1,"tid":7,"args":{"name":"CrRendererMain"}})",
    R"({"name":"process_name","ph":"M","pid":1,"tid":0,"args":{"name":"Renderer"}})",
    R"({"args":{"name":"Profile","text":"}\"\\"},"name":"Other","ph":"X","pid":1,"tid":7,"ts":1})",
    R"({"name":"MinorGC","ph":"X","pid":1,"tid":7,"ts":2000,"dur":500})",
    R"({"name":"Profile","ph":"P","id":"0x1","pid":1,"tid":7,"ts":5,"args":{"data":{"startTime":1000}}})",
    R"j({"name":"ProfileChunk","ph":"P","id":"0x1","pid":1,"tid":9,"ts":6,"args":{"data":{
        "cpuProfile":{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},
          {"id":2,"parent":1,"callFrame":{"functionName":"main","url":"a.js","lineNumber":0}},
          {"id":3,"parent":2,"callFrame":{"functionName":"work","url":"a.js","lineNumber":3}}],
          "samples":[3,3,3]},"timeDeltas":[0,1000,1000],"lines":[5,5,5]}}})j",
    R"({"name" : "ProfileChunk","ph":"P","id":"0x1","pid":1,"tid":7,"ts":7,"args":{"data":{
        "cpuProfile":{"samples":[2,2]},"timeDeltas":[2000,-1000]}}})",
};
const auto kTraceRows =
    ElementsAre("3.0 60.0% 3.0 60.0% work a.js:4", "2.0 40.0% 5.0 100.0% main a.js:1");

TEST_F(InputsTest, ReadsATraceInEachOfItsForms) {
  const std::string events = absl::StrJoin(kTraceEvents, ",\r\n");
  for (const std::string& trace :
       {"[" + events + "]", "\uFEFF [" + events + ",\n", "[" + events,
        R"({"metadata":{"a":["]"]},"traceEvents":[)" + events + R"(],"displayTimeUnit":"ms"})"}) {
    EXPECT_THAT(TopRows(trace), kTraceRows);
    EXPECT_THAT(Process(trace).err, IsEmpty());
  }
}

TEST_F(InputsTest, ReadsATracesEventsInAnyOrder) {
  std::vector<std::string> events = kTraceEvents;
  std::mt19937 random(1);
  for (int i = 0; i < 10; ++i) {
    std::shuffle(events.begin(), events.end(), random);
    EXPECT_THAT(TopRows("[" + absl::StrJoin(events, ",") + "]"), kTraceRows);
  }
}

TEST_F(InputsTest, TimeThatTwoProfilersOfATraceSampledCountsOnce) {
  const std::string trace = "[" + absl::StrJoin(kTraceEvents, ",") + R"j(,
      {"name":"Profile","ph":"P","id":"0x0","pid":1,"tid":7,"ts":5,"args":{"data":{"startTime":1500}}},
      {"name":"ProfileChunk","ph":"P","id":"0x0","pid":1,"tid":10,"ts":6,"args":{"data":{
        "cpuProfile":{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},
          {"id":2,"parent":1,"callFrame":{"functionName":"main","url":"a.js","lineNumber":0}}],
          "samples":[2,2,2]},"timeDeltas":[0,1000,1000]}}}])j";
  EXPECT_THAT(TopRows(trace), kTraceRows);
}

TEST_F(InputsTest, ATraceHasThreadsLinesAndMarkers) {
  const Profile profile = Read("[" + absl::StrJoin(kTraceEvents, ",") + R"j(,
      {"name":"CpuProfile","ph":"I","pid":2,"tid":7,"ts":9,"args":{"data":{"cpuProfile":{
        "nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
                 {"id":2,"callFrame":{"functionName":"whole"}}],
        "startTime":1400,"samples":[2],"timeDeltas":[100]}}}}])j");
  ASSERT_THAT(Stacks(profile),
              ElementsAre("main > work", "whole", "main > work", "main > work", "main", "main"));
  EXPECT_EQ(profile[profile.samples()[0].track].name, "CrRendererMain 7 (Renderer 1)");
  EXPECT_EQ(profile[profile.samples()[1].track].name, "thread 7 (process 2)");
  EXPECT_EQ(profile[profile[profile.samples()[0].stack].frame].line, 5);
  ASSERT_EQ(profile.markers().size(), 1u);
  EXPECT_EQ(profile.markers()[0].end, std::chrono::microseconds(2500));
}

TEST_F(InputsTest, UsesWhatThereIsOfATraceThatIsCut) {
  const std::string trace = "[" + absl::StrJoin(kTraceEvents, ",");
  const Outcome outcome = Process(trace.substr(0, trace.size() - 20));
  EXPECT_THAT(Rows(outcome, "Top by self"), ElementsAre("3.0 100.0% 3.0 100.0% work a.js:4"));
  EXPECT_THAT(outcome.err, HasSubstr("ends early"));
  EXPECT_THAT(Stacks(Read("[" + kTraceEvents.back() + "]")), ElementsAre("(unknown)", "(unknown)"));
}

TEST_F(InputsTest, ReadsGzip) {
  const std::string trace = "[" + absl::StrJoin(kTraceEvents, ",") + "]";
  gzFile file = gzopen(Path("trace").c_str(), "wb");
  gzwrite(file, trace.data(), trace.size());
  gzclose(file);
  EXPECT_THAT(Rows(RunCommand({Path("trace")}), "Top by self"), kTraceRows);
}

TEST_F(InputsTest, FindsTheEndsOfValuesWhereverTheReadsFall) {
  std::mt19937 random(1);
  std::vector<std::string> values;
  for (size_t size = 0; size < (2 << 20); size += values.back().size()) {
    const char* const kParts[] = {"\\\\", "\\\"", "}", "[", "|", "x"};
    std::string text;
    for (size_t i = random() % 3000; i > 0; --i) text += kParts[random() % std::size(kParts)];
    values.push_back(R"({"a":[")" + text + R"(",{"name":"inner"}],"b":"name","name":"outer"})");
  }
  InputFile input = InputFile::Open(Write("input", "[" + absl::StrJoin(values, ",") + "]")).value();
  exporter::JsonScanner scanner(input);
  size_t next = 0;
  EXPECT_EQ(scanner.ForEachElement([&] {
    if (next++ % 2 == 1) return scanner.SkipValue();
    const absl::Status status = scanner.TakeValue();
    EXPECT_TRUE(scanner.value() == values[next - 1]);
    EXPECT_EQ(scanner.StringMember("name"), "outer");
    return status;
  }),
            absl::OkStatus());
  EXPECT_EQ(next, values.size());
}

TEST_F(InputsTest, ReadsHermessSamples) {
  const std::string trace = R"j({"traceEvents":[
      {"name":"thread_name","ph":"M","pid":1,"tid":"7","ts":"0","args":{"name":"mqt_js"}}],
    "samples":[{"ts":"10000","pid":1,"tid":"7","sf":2},{"ts":"20000","pid":1,"tid":"7","sf":3},
               {"ts":"30000","pid":1,"tid":"7","sf":4},{"ts":"40000","pid":1,"tid":"7","sf":1}],
    "stackFrames":{"1":{"name":"[root]","category":"root"},
      "2":{"name":"draw(http://h:80/a.js?x=1:12:5)","category":"JavaScript","parent":1,"funcLine":"10","funcColumn":"3"},
      "3":{"name":"draw(http://h:80/a.js?x=1:14:5)","category":"JavaScript","parent":1,"funcLine":"10","funcColumn":"3"},
      "4":{"name":"[GC Young Gen]","category":"Metadata","parent":3}}})j";
  EXPECT_THAT(TopRows(trace),
              ElementsAre("20.0 50.0% 30.0 75.0% draw a.js?x=1:10:3",
                          "10.0 25.0% 10.0 25.0% [GC Young Gen]", "10.0 25.0% 10.0 25.0% (idle)"));
  EXPECT_THAT(Rows(Process(trace, {"--annotate"}), "http"), ElementsAre("1 1 12", "1 2 14"));
}

TEST_F(InputsTest, ReadsTheNestedLayoutWithSecondsAndLinesFromOne) {
  const std::string head =
      R"j({"startTime":7,"endTime":7.004,"head":{"functionName":"(root)","id":1,
      "children":[{"functionName":"f","url":"a.js","lineNumber":3,"id":2,"hitCount":2}]})j";
  EXPECT_THAT(TopRows(head + R"(,"samples":[2,2],"timestamps":[7000100,7001100]})"),
              ElementsAre("2.0 100.0% 2.0 100.0% f a.js:3"));
  EXPECT_THAT(TopRows(head + "}"), ElementsAre("4.0 100.0% 4.0 100.0% f a.js:3"));
}

const std::string kHitCounts = R"j({"startTime":0,"endTime":200000000,"nodes":[
    {"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]},
    {"id":2,"callFrame":{"functionName":"f"},"hitCount":150000},
    {"id":3,"callFrame":{"functionName":"g"},"hitCount":50000}]})j";

TEST_F(InputsTest, HitCountsGiveSumsButNoTimeline) {
  const auto rows = ElementsAre("150000.0 75.0% 150000.0 75.0% f", "50000.0 25.0% 50000.0 25.0% g");
  EXPECT_THAT(TopRows(kHitCounts), rows);
  EXPECT_THAT(Process(kHitCounts, {"--range=0,5"}).err, HasSubstr("--range cannot apply"));
  Process(kHitCounts, {"--output=" + Path("again.cpuprofile")});
  EXPECT_THAT(Contents(Path("again.cpuprofile")), testing::Not(HasSubstr("samples")));
  EXPECT_THAT(TopRows(Contents(Path("again.cpuprofile"))), rows);
}

TEST_F(InputsTest, UnwrapsTheProtocolsReply) {
  EXPECT_EQ(TopRows(R"({"id":4,"result":{"profile":)" + kHitCounts + "}}"), TopRows(kHitCounts));
}

TEST_F(InputsTest, ReadsACpuProfileOfTheFirstRelease) {
  const Outcome outcome = RunCommand({"--top-down", DATA_DIRECTORY "/version1.cpuprofile"});
  EXPECT_THAT(Rows(outcome, "Top down"), testing::Contains(HasSubstr("spin /tmp/app/app.js:1:14")));
  const Profile profile = Read(Contents(DATA_DIRECTORY "/version1.cpuprofile"));
  EXPECT_THAT(profile.frames(),
              testing::Contains(testing::Field(&Profile::Frame::tier, Tier::kBaseline)));
}

TEST_F(InputsTest, RefusesOtherFilesByName) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"nodes":[1,2,3],"snapshot":{"meta":{}}})", "a heap snapshot"},
      {R"({"meta":{},"libs":[],"threads":[]})", "a Firefox Profiler profile"},
      {R"({"$schema":"","shared":{},"profiles":[]})", "a speedscope profile"},
      {R"({"version":3,"sources":[],"mappings":""})", "a source map"},
      {R"({"code":[],"functions":[],"ticks":[]})", "a preprocessed tick log"},
      {R"([{"name":"Paint","ph":"X"}])", "a trace with no JavaScript samples"},
      {R"({"name":"app"})", "a JSON file"},
      {"[1, 2]", "a JSON file"},
      {"[unknown];main;work 12\n", "a file of folded stacks"},
      {"<!doctype html>", "a web page"},
      {"PK\3\4", "a zip archive"},
      {"\n\2\x08\1\n\2\x08\2\x12\1\1", "a pprof profile"},
      {Repeat("\n\2\x08\1", 5), "a Perfetto trace"},
      {Contents(SAMPLE_LIBRARY), "an executable"},
  };
  for (const auto& [contents, name] : cases) {
    for (const char* flag : {"--no-idle", "--top-down"}) {
      const Outcome outcome = Process(contents, {flag});
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, HasSubstr("test.log: this is " + name));
    }
  }
  EXPECT_THAT(Process(kHitCounts.substr(0, 90)).err, HasSubstr("byte 90: the file ends early"));
  EXPECT_THAT(Process(kHitCounts + kHitCounts).err, HasSubstr("expected the end of the file"));
}

}  // namespace
}  // namespace tickvm
