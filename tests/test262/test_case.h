// One file of test262, and what its front matter asks for.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace tickvm::test262 {

using Path = std::filesystem::path;

// Throws if it cannot be read.
std::string ReadText(const Path& file);

struct TestCase {
  explicit TestCase(const Path& file);

  Path path;
  std::string source;
  std::set<std::string> flags;
  std::vector<std::string> features;
  std::vector<std::string> includes;
  // For a negative test: "parse", "resolution" or "runtime", and the error's constructor.
  std::string error_phase;
  std::string error_type;
};

}  // namespace tickvm::test262
