#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <protozero/pbf_reader.hpp>
#include <thread>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "platform/descriptors.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "tests/export/made_profile.h"
#include "tickvm/call_tree.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

rapidjson::Document Json(std::string_view text) {
  rapidjson::Document document;
  EXPECT_EQ(exporter::ParseJson(text, document), absl::OkStatus());
  return document;
}

Profile RoundTrip(const Profile& profile) {
  return ParseCpuProfile(ExportProfile(profile, ProfileFormat::kCpuProfile)).value();
}

TEST(CpuProfileTest, WritesV8sFieldsAndTierTicks) {
  const Profile profile = MadeProfile("/my app/a.js")
                              .Add(1, "f", {.tier = Tier::kInterpreted, .line = 3})
                              .Add(2, "f", {.tier = Tier::kBaseline, .line = 3})
                              .Build();
  rapidjson::Document written = Json(ExportProfile(profile, ProfileFormat::kCpuProfile));
  written.RemoveMember("tickvm");
  EXPECT_TRUE(written == Json(R"json({
    "nodes": [
      {"id": 1, "hitCount": 0, "children": [2], "callFrame": {"functionName": "(root)",
       "scriptId": "0", "url": "", "lineNumber": -1, "columnNumber": -1}},
      {"id": 2, "hitCount": 3, "callFrame": {"functionName": "f",
       "scriptId": "1", "url": "file:///my%20app/a.js", "lineNumber": 0, "columnNumber": 0},
       "positionTicks": [{"line": 3, "ticks": 3}], "tierTicks": {"interpreted": 1, "baseline": 2}}],
    "startTime": 0, "endTime": 3000, "samples": [2, 2, 2], "timeDeltas": [0, 1000, 1000]})json"));
}

TEST(CpuProfileTest, MarksWaitsAsIdleSoThatNoSampleIsStretched) {
  const Profile read =
      RoundTrip(MadeProfile().Add(5, "burst").Wait(80ms).Add(5, "burst").Wait(10ms).Build());
  EXPECT_THAT(FoldedLines(read), ElementsAre("(idle) 90", "burst app.js:1 10"));
  const CallTree tree = CallTree::TopDown(read);
  EXPECT_EQ(tree[tree.root().children[1]].self_time, 10ms);
}

TEST(CpuProfileTest, TicksThatCameInABurstLeaveNoIdleTimeBeforeThem) {
  MadeProfile made;
  made.Add(2, "compute").Wait(8ms);
  for (int i = 0; i < 9; ++i) made.Add(1, "io").Wait(-1ms);
  const Profile profile = made.Wait(1ms).Add(2, "compute").Build();
  EXPECT_THAT(FoldedLines(RoundTrip(profile)), ElementsAre("io app.js:1 9", "compute app.js:1 4"));
  EXPECT_THAT(ExportProfile(profile, ProfileFormat::kCpuProfile),
              HasSubstr("[0,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000]"));
}

TEST(CpuProfileTest, SaysWhichSourcesSampledIt) {
  MadeProfile made;
  made.builder.info().sources = {SignalSource::kTaskClock, SignalSource::kCpuTimer};
  EXPECT_THAT(RoundTrip(made.Add(1, "f").Build()).info().sources,
              ElementsAre(SignalSource::kTaskClock, SignalSource::kCpuTimer));
}

TEST(CpuProfileTest, LaysThreadsEndToEndAndReadsThemBackSideBySide) {
  MadeProfile made;
  made.Add(3, "first").Wait(-3ms).Add(3, "second", {.thread = "worker"});
  const Profile profile = made.Build();
  EXPECT_THAT(ExportProfile(profile, ProfileFormat::kCpuProfile), HasSubstr(R"("endTime":6000)"));
  const Profile read = RoundTrip(profile);
  EXPECT_THAT(FoldedLines(read), ElementsAre("first app.js:1 3", "second app.js:1 3"));
  EXPECT_EQ(read.info().end, 3ms);
  EXPECT_EQ(read[read.samples()[1].track].name, "worker");
  EXPECT_EQ(read.samples()[1].time, 0ms);
}

TEST(CpuProfileTest, KeepsTheClockAndEachSamplesLineTierAndLabels) {
  const Profile read =
      RoundTrip(MadeProfile()
                    .Add(1, "f", {.tier = Tier::kBaseline, .line = 7, .labels = {{"user", "a"}}})
                    .Add(1, "f", {.tier = Tier::kInterpreted, .line = 3})
                    .Build());
  EXPECT_EQ(read.info().clock, SampleClock::kCpu);
  EXPECT_TRUE(read.info().facts.lines_by_sample);
  const Profile::Frame& first = read[read[read.samples()[0].stack].frame];
  EXPECT_EQ(first.line, 7);
  EXPECT_EQ(first.tier, Tier::kBaseline);
  EXPECT_THAT(read[read.samples()[0].labels], ElementsAre(Label{"user", "a"}));
}

TEST(CpuProfileTest, KeepsWhichSourceSampledIt) {
  MadeProfile made;
  made.builder.info().sources = {SignalSource::kCpuTimer};
  EXPECT_THAT(RoundTrip(made.Add(1, "f").Build()).info().sources,
              ElementsAre(SignalSource::kCpuTimer));
}

TEST(CpuProfileTest, BelievesV8sFieldsIfAnotherToolEditedThem) {
  std::string json =
      ExportProfile(MadeProfile().Add(2, "f").Add(1, "g").Build(), ProfileFormat::kCpuProfile);
  json.replace(json.find("[2,2,3]"), 7, "[3,3,3]");
  EXPECT_THAT(FoldedLines(ParseCpuProfile(json).value()), ElementsAre("g app.js:1 3"));
}

TEST(CpuProfileTest, GivesViewersThatCountSamplesManyForOneLongWait) {
  MadeProfile made;
  made.builder.info().clock = SampleClock::kWall;
  made.builder.AddSample({.time = 1ms, .weight = 50ms, .state = VmState::kIdle});
  const Profile profile = made.Add(1, "f").Wait(50ms).Add(1, "f").Build();
  EXPECT_THAT(ExportProfile(profile, ProfileFormat::kCpuProfile), HasSubstr(R"("hitCount":50)"));
  EXPECT_THAT(FoldedLines(RoundTrip(profile)), ElementsAre("(idle) 50", "f app.js:1 2"));
  const rapidjson::Document firefox = Json(ExportProfile(profile, ProfileFormat::kFirefox));
  EXPECT_EQ(firefox["threads"][0]["samples"]["data"].Size(), 52u);
}

TEST(CpuProfileTest, ReadingAndWritingAgainChangesNothing) {
  const Profile profile = MadeProfile("/100% ü/a.js")
                              .Add(2, "main>say \"hi\"\n", {.tier = Tier::kBaseline, .line = 9})
                              .Add(1, "main", {.tier = Tier::kInterpreted, .line = 2})
                              .Build();
  const std::string json = ExportProfile(profile, ProfileFormat::kCpuProfile);
  EXPECT_EQ(
      ExportProfile(ParseCpuProfile("\uFEFF" + json + "\r\n").value(), ProfileFormat::kCpuProfile),
      json);
}

TEST(CpuProfileTest, HandlesNoSamplesAndVeryDeepStacks) {
  EXPECT_TRUE(RoundTrip(MadeProfile().Build()).samples().empty());
  std::string path;
  for (int i = 0; i < 30'000; ++i) path += "f>";
  EXPECT_EQ(CallTree::TopDown(RoundTrip(MadeProfile().Add(1, path).Build())).nodes().size(),
            30'001);
}

TEST(CpuProfileTest, ReadsParentLinksAndSamplesOutOfOrder) {
  const Profile profile = ParseCpuProfile(R"({"startTime": 100, "endTime": 400,
      "nodes": [{"id": 1}, {"id": 7, "parent": 1, "callFrame": {"functionName": "a"}},
                {"id": 3, "parent": 7, "callFrame": {"functionName": "b"}}],
      "samples": [3, 7], "timeDeltas": [200, -100]})")
                              .value();
  EXPECT_THAT(FoldedLines(profile), ElementsAre("a 1", "a;b 1"));
  EXPECT_EQ(profile.samples()[0].time, std::chrono::microseconds(200));
}

TEST(CpuProfileTest, NamesWhatIsWrongWithABadFile) {
  const std::string root = R"({"nodes": [{"id": 1, "callFrame": {}}])";
  const std::pair<std::string, std::string> cases[] = {
      {R"({"nodes": [)", "bad JSON at byte 11"},
      {std::string(100'000, '['), "bad JSON"},
      {"{}", "no \"nodes\""},
      {R"({"nodes": [{"id": 1}], "samples": []})", "node 1 has no \"callFrame\""},
      {R"({"nodes": [{"id": 1, "callFrame": {}}, {"id": 2}]})", "node 2 has no \"callFrame\""},
      {R"({"nodes": [{"id": 1}, {"id": 1}], "samples": []})", "repeated: 1"},
      {R"({"nodes": [{"id": 1, "children": [1]}], "samples": []})", "cycle"},
      {R"({"nodes": [{"id": 1, "children": [2]}], "samples": []})", "child 2 is not a node"},
      {root + "}", "no \"samples\""},
      {root + R"(, "samples": [1]})", "1 samples but 0 timeDeltas"},
      {root + R"(, "samples": [2], "timeDeltas": [1]})", "samples[0]"},
      {root + R"(, "samples": [1], "timeDeltas": [1e300]})", "timeDeltas[0]"},
  };
  for (const auto& [json, cause] : cases) {
    EXPECT_THAT(ParseCpuProfile(json).status().ToString(), HasSubstr(cause));
  }
}

TEST(FoldedTest, KeepsEachNameInOneFieldOfOneLine) {
  EXPECT_THAT(FoldedLines(MadeProfile().Add(2, "a;b>c\nd\x1b\xff").Build()),
              ElementsAre("a,b app.js:1;c d \uFFFD app.js:1 2"));
}

TEST(FirefoxTest, GivesEachThreadItsOwnTablesWithTiersAndMarkers) {
  MadeProfile made;
  made.Add(1, "first").Add(2, "run>second", {.tier = Tier::kBaseline, .thread = "worker"});
  made.builder.AddMarker(
      {"Scavenge", 1ms, 2ms, TrackId{1}, made.Stack("run", {}), FunctionKind::kGc});
  const auto document = Json(ExportProfile(made.Build(), ProfileFormat::kFirefox));

  const auto& worker = document["threads"][1];
  EXPECT_TRUE(worker["name"] == "worker");
  EXPECT_TRUE(worker["stringTable"] == Json(R"json(["Scavenge", "run (file:///src/app.js:1:1)",
                                                    "second (file:///src/app.js:1:1)"])json"));
  EXPECT_TRUE(worker["stackTable"]["data"] == Json("[[null, 0], [0, 1]]"));
  EXPECT_TRUE(worker["samples"]["data"] == Json("[[1, 1.0, 0, 1000000], [1, 2.0, 0, 1000000]]"));
  const auto& frame = worker["frameTable"]["data"][1];
  const auto& category = document["meta"]["categories"][frame[6].GetInt()];
  EXPECT_TRUE(category["subcategories"][frame[7].GetInt()] == "Baseline");
  const auto& marker = worker["markers"]["data"][0];
  EXPECT_TRUE(document["meta"]["categories"][marker[4].GetInt()]["name"] == "GC");
  EXPECT_TRUE(marker[5]["stack"]["samples"]["data"] == Json("[[0, 1.0]]"));
}

// Each sample of a pprof file as "depth ticks nanoseconds key=value...".
std::vector<std::string> PprofSamples(const std::string& path) {
  std::string bytes(1 << 20, '\0');
  gzFile file = gzopen(path.c_str(), "rb");
  EXPECT_FALSE(gzdirect(file));
  bytes.resize(gzread(file, bytes.data(), bytes.size()));
  EXPECT_EQ(gzclose(file), Z_OK);

  std::vector<std::string> strings, samples;
  for (protozero::pbf_reader profile(bytes); profile.next(6);)
    strings.push_back(profile.get_string());
  for (protozero::pbf_reader profile(bytes); profile.next(2);) {
    protozero::pbf_reader sample = profile.get_message();
    sample.next(1);
    std::string& text = samples.emplace_back(std::to_string(sample.get_packed_uint64().size()));
    sample.next(2);
    for (const int64_t value : sample.get_packed_int64()) absl::StrAppend(&text, " ", value);
    while (sample.next(3)) {
      for (protozero::pbf_reader label = sample.get_message(); label.next();) {
        text += label.tag() == 1 ? " " : "=";
        text += strings.at(label.get_int64());
      }
    }
  }
  return samples;
}

TEST(PprofTest, GroupsSamplesByStackAndLabels) {
  const ScratchDirectory directory;
  const Profile profile = MadeProfile()
                              .Add(2, "a>b", {.tier = Tier::kBaseline})
                              .Add(1, "a", {.labels = {{"request", "42"}}})
                              .Add(1, "a>b", {.tier = Tier::kBaseline})
                              .Build();
  ASSERT_EQ(SaveProfile(profile, directory / "cpu.pb.gz"), absl::OkStatus());
  EXPECT_THAT(PprofSamples(directory / "cpu.pb.gz"),
              ElementsAre("2 3 3000000 tier=baseline state=js thread=main",
                          "1 1 1000000 state=js thread=main request=42"));
}

TEST(HtmlTest, NamesAndSourceStayInsideTheData) {
  const std::string source = "// </script><!--<script>alert(1)";
  const ScratchDirectory directory;
  const std::string page =
      ExportProfile(MadeProfile(directory.Write("a.js", source)).Add(1, "</script ").Build(),
                    ProfileFormat::kHtml);

  const size_t start = page.find('>', page.find("<script id=\"data\"")) + 1;
  const auto data = Json(page.substr(start, page.find('<', start) - start));
  EXPECT_TRUE(data["functions"]["name"][0] == "</script ");
  EXPECT_TRUE(data["scripts"][1]["source"] == source.c_str());
}

TEST(HtmlTest, LeavesOutFilesThatAreNotSourceCode) {
  const ScratchDirectory directory;
  const Profile profile =
      MadeProfile(directory.Write("notes.txt", "private words")).Add(1, "f").Build();
  EXPECT_THAT(ExportProfile(profile, ProfileFormat::kHtml), Not(HasSubstr("private words")));
}

TEST(SaveProfileTest, TheOptionOrElseTheNameChoosesTheFormat) {
  const ScratchDirectory directory;
  const auto saved = [&](const std::string& name, const SaveOptions& options = {}) {
    EXPECT_EQ(SaveProfile(MadeProfile().Add(1, "f").Build(), directory / name, options),
              absl::OkStatus());
    return exporter::ReadRegularFile(directory / name).value_or("");
  };
  EXPECT_THAT(saved("a.HTML"), StartsWith("<!doctype html>"));
  EXPECT_THAT(saved("a.firefox.json"), StartsWith("{\"meta\""));
  EXPECT_THAT(saved("a.other"), StartsWith("{\"nodes\""));
  EXPECT_EQ(saved("a.HTML", {.format = ProfileFormat::kFolded}), "f app.js:1 1\n");
  EXPECT_THAT(ParseProfileFormat("svg").status().ToString(),
              HasSubstr("folded, html and heapprofile"));
}

TEST(SaveProfileTest, ReplacesThroughALinkAndLeavesNothingBehind) {
  const ScratchDirectory directory;
  std::filesystem::create_symlink(directory.Write("real", "old"), directory / "link.folded");
  EXPECT_EQ(CheckWritable(directory / "link.folded"), absl::OkStatus());
  EXPECT_EQ(exporter::ReadRegularFile(directory / "real"), "old");
  EXPECT_EQ(SaveProfile(MadeProfile().Add(1, "f").Build(), directory / "link.folded"),
            absl::OkStatus());

  EXPECT_EQ(exporter::ReadRegularFile(directory / "real"), "f app.js:1 1\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory / ""), {}), 2);
}

TEST(SaveProfileTest, WaitsForRoomInANonBlockingPipe) {
  int ends[2];
  ASSERT_EQ(pipe2(ends, O_CLOEXEC), 0);
  ASSERT_EQ(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);
  size_t received = 0;
  std::thread reader([&] {
    char chunk[512];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0;) received += size;
  });
  const std::string contents(4 << 20, 'x');

  EXPECT_EQ(platform::WriteAll(ends[1], contents), 0);

  close(ends[1]);
  reader.join();
  close(ends[0]);
  EXPECT_EQ(received, contents.size());
}

TEST(SaveProfileTest, AFailedWriteIsReportedAndKeepsTheOldFile) {
  const ScratchDirectory directory;
  const Profile profile = MadeProfile().Add(1, "f").Build();
  EXPECT_THAT(CheckWritable(directory / "none/a").ToString(), HasSubstr("No such file"));
  EXPECT_THAT(CheckWritable(directory / "").ToString(), HasSubstr("Is a directory"));

  const std::string path = directory.Write("a.html", "old");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{100, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const absl::Status status = SaveProfile(profile, path);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(status.ToString(), HasSubstr("cannot write " + path));
  EXPECT_EQ(exporter::ReadRegularFile(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory / ""), {}), 1);
}

}  // namespace
}  // namespace tickvm
