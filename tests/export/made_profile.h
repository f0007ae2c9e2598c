// Profiles made up from text, and read back as text.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "tickvm/export.h"
#include "tickvm/profile_builder.h"

namespace tickvm {

using std::chrono_literals::operator""ms;

// Samples follow each other a millisecond apart. All functions start at 1:1 of `url`.
class MadeProfile {
 public:
  struct Leaf {
    Tier tier = Tier::kNone;
    int line = kNoPosition;
    VmState state = VmState::kJs;
    std::string thread = "main";
    std::vector<Label> labels{};
  };

  explicit MadeProfile(std::string url = "/src/app.js") : url_(std::move(url)) {}

  // `path` is "outer>inner".
  MadeProfile& Add(int count, const std::string& path) { return Add(count, path, Leaf()); }
  MadeProfile& Add(int count, const std::string& path, const Leaf& leaf) {
    const StackId stack = Stack(path, leaf);
    for (int i = 0; i < count; ++i, now_ += 1ms) {
      builder.AddSample({now_, 1ms, stack, builder.AddLabels(leaf.labels),
                         builder.AddTrack(leaf.thread, 0), leaf.state});
    }
    return *this;
  }

  MadeProfile& Wait(Nanoseconds time) {
    now_ += time;
    return *this;
  }

  StackId Stack(const std::string& path, const Leaf& leaf) {
    const std::vector<std::string> names = absl::StrSplit(path, '>', absl::SkipEmpty());
    StackId stack = StackId::kEmpty;
    for (const std::string& name : names) {
      Profile::Frame frame{
          builder.AddFunction({name, FunctionKind::kScript, builder.AddScript(url_), 1, 1})};
      if (&name == &names.back()) frame = {frame.function, leaf.tier, leaf.line};
      stack = builder.AddStack(stack, builder.AddFrame(frame));
    }
    return stack;
  }

  Profile Build() {
    builder.info().end = now_;
    return std::move(builder).Build();
  }

  ProfileBuilder builder;

 private:
  std::string url_;
  Nanoseconds now_{};
};

inline std::vector<std::string> FoldedLines(const Profile& profile) {
  return absl::StrSplit(ExportProfile(profile, ProfileFormat::kFolded), '\n', absl::SkipEmpty());
}

class ScratchDirectory {
 public:
  ScratchDirectory() : path_(testing::TempDir() + "tickvm-export-XXXXXX") {
    EXPECT_NE(mkdtemp(path_.data()), nullptr);
  }
  ~ScratchDirectory() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  std::string Write(const std::string& name, const std::string& contents) const {
    std::ofstream(*this / name) << contents;
    return *this / name;
  }

 private:
  std::string path_;
};

}  // namespace tickvm
