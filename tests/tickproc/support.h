// What the tick processor's tests share: scratch files, the command, and made-up logs.

#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class TickprocTest : public testing::Test {
 protected:
  TickprocTest();
  ~TickprocTest() override;

  std::string Path(const std::string& name) const { return directory_ / name; }
  std::string Write(const std::string& name, const std::string& contents) const;

  // Runs the command on `log`, which it finds in a file called "test.log".
  Outcome Process(const std::string& log, std::vector<std::string> arguments = {}) const;
  Profile Replay(const std::string& log, bool vm_frames = false) const;

 private:
  std::filesystem::path directory_;
};

Outcome RunCommand(const std::vector<std::string>& arguments);
std::string Contents(const std::string& path);

// The rows of a section of a report, with each run of spaces made one.
std::vector<std::string> Rows(const Outcome& outcome, const std::string& section);

// Each sample's stack, as "root > leaf".
std::vector<std::string> Stacks(const Profile& profile);

std::string Repeat(const std::string& text, int times);

// The `shared-library` record of library/sample_library.cc, and an address inside one of its
// functions, given by mangled name.
std::string SampleLibraryRecord();
std::string SampleAddress(const char* symbol);

}  // namespace tickvm
