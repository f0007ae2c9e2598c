#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "profiler/model/places.h"
#include "tests/hosts/recording.h"
#include "tickvm/export.h"

namespace hosts {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::MatchesRegex;

Profile ProfileOf(const fs::path& library, const char* function = "Work") {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  const auto work = reinterpret_cast<int (*)(int)>(dlsym(handle, function));
  Profile profile = Record({}, [&] { RepeatFor(100ms, [&] { work(1'000'000); }); });
  dlclose(handle);
  return profile;
}

// The innermost four frames of the stack with the most samples, as "name file:line".
std::vector<std::string> HottestFramesOf(const fs::path& library, const char* entry = "Work") {
  const Profile profile = ProfileOf(library, entry);
  std::map<tickvm::StackId, int> counts;
  for (const Profile::Sample& sample : profile.samples()) ++counts[sample.stack];
  tickvm::StackId stack =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  std::vector<std::string> frames;
  for (; frames.size() < 4; stack = profile[stack].caller) {
    const Profile::Frame& frame = profile[profile[stack].frame];
    const Profile::Function& function = profile[frame.function];
    const fs::path file = profile[function.script].url;
    EXPECT_TRUE(fs::exists(file)) << file;
    frames.push_back(absl::StrCat(function.name, " ", file.filename().string(), ":", frame.line));
  }
  return frames;
}

auto IsKnownSource() {
  return ElementsAre("shapes::Innermost(int) inlined.cc:9", "shapes::Middle(int) inlined.cc:12",
                     MatchesRegex("shapes::Unexported.* inlined.cc:14"), "Work inlined.cc:19");
}

TEST(DebugInfoTest, GivesFilesLinesAndInlinedFunctions) {
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/dwarf4.so"), IsKnownSource());
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/dwarf5.so"), IsKnownSource());
}

TEST(DebugInfoTest, ShowsALambdaRightUnderTheCallerOfItsFunction) {
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/dwarf5.so", "WorkInLambda"),
              ElementsAre("shapes::Innermost(int) inlined.cc:9",
                          MatchesRegex("WorkInLambda::.* inlined.cc:29"),
                          MatchesRegex("Apply.* inlined.cc:24"), "WorkInLambda inlined.cc:29"));
}

TEST(DebugInfoTest, KeepsAFunctionsLibraryBesideItsSourceFile) {
  const Profile recorded = ProfileOf(LIBRARIES "/dwarf5.so");
  const std::string file = tickvm::ExportProfile(recorded, tickvm::ProfileFormat::kCpuProfile);
  for (const Profile& profile : {recorded, tickvm::ParseCpuProfile(file).value()}) {
    const auto work = std::ranges::find(profile.functions(), "Work", &Profile::Function::name);
    ASSERT_NE(work, profile.functions().end());
    EXPECT_EQ(tickvm::PackageOf(profile, *work), "dwarf5.so");
  }
}

// Distributions build their libraries so.
TEST(DebugInfoTest, JoinsARelativeBuildDirectoryOnce) {
  const Profile profile = ProfileOf(LIBRARIES "/relative.so");
  EXPECT_THAT(profile.scripts(),
              testing::Contains(testing::Field(&Profile::Script::url, "unit/inlined.cc")));
}

TEST(DebugInfoTest, FollowsADebugLink) {
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/linked.so"), IsKnownSource());
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/linkedWithoutId.so"), IsKnownSource());
}

TEST(DebugInfoTest, TakesNothingFromTheDebugFileOfAnotherBuild) {
  const fs::path folder = absl::StrCat(testing::TempDir(), "tickvm-debug-link-", getpid());
  fs::create_directories(folder / ".debug");
  fs::copy(LIBRARIES "/linkedWithoutId.so", folder);
  fs::copy(LIBRARIES "/linkedWithoutId.debug", folder / ".debug");
  EXPECT_THAT(HottestFramesOf(folder / "linkedWithoutId.so"), IsKnownSource());

  std::ofstream(folder / ".debug/linkedWithoutId.debug", std::ios::app) << "changed";
  EXPECT_EQ(HottestFramesOf(folder / "linkedWithoutId.so")[0],
            "linkedWithoutId.so linkedWithoutId.so:0");
  fs::remove_all(folder);
}

}  // namespace
}  // namespace hosts
