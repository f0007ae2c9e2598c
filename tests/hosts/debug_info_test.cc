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
#include "tests/hosts/recording.h"

namespace hosts {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::MatchesRegex;

// The innermost four frames of the stack with the most samples, as "name file:line".
std::vector<std::string> HottestFramesOf(const fs::path& library) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  const auto work = reinterpret_cast<int (*)(int)>(dlsym(handle, "Work"));
  const Profile profile = Record({}, [&] { RepeatFor(100ms, [&] { work(1'000'000); }); });
  dlclose(handle);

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
  return ElementsAre("shapes::Innermost(int) inlined.cc:6", "shapes::Middle(int) inlined.cc:9",
                     MatchesRegex("shapes::Unexported.* inlined.cc:11"), "Work inlined.cc:16");
}

TEST(DebugInfoTest, GivesFilesLinesAndInlinedFunctions) {
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/dwarf4.so"), IsKnownSource());
  EXPECT_THAT(HottestFramesOf(LIBRARIES "/dwarf5.so"), IsKnownSource());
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
