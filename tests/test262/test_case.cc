#include "tests/test262/test_case.h"

#include <fstream>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace tickvm::test262 {
namespace {

// The little of YAML that matters here: the words that follow each key, on its line or in a list
// below it. The keys inside `negative` count as top-level ones.
std::map<std::string, std::vector<std::string>> ParseFrontMatter(const std::string& source) {
  std::map<std::string, std::vector<std::string>> words;
  const size_t start = source.find("/*---");
  if (start == std::string::npos) return words;
  const std::string text = source.substr(start, source.find("---*/", start) - start);
  std::string key;
  bool is_in_negative = false;
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    const bool is_indented = absl::ascii_isspace(line[0]);
    if (!is_indented) is_in_negative = absl::StartsWith(line, "negative:");
    if (const size_t colon = line.find(':');
        colon != line.npos && (!is_indented || is_in_negative)) {
      key = std::string(absl::StripAsciiWhitespace(line.substr(0, colon)));
      line.remove_prefix(colon + 1);
    }
    if (key == "info" || key == "description") continue;
    for (absl::string_view word :
         absl::StrSplit(line, absl::ByAnyChar("[], "), absl::SkipEmpty())) {
      if (word != "-") words[key].emplace_back(word);
    }
  }
  return words;
}

}  // namespace

std::string ReadText(const Path& file) {
  std::string text(std::filesystem::file_size(file), '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.exceptions(std::ios::failbit);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

TestCase::TestCase(const Path& file) : path(file), source(ReadText(file)) {
  auto words = ParseFrontMatter(source);
  flags.insert(words["flags"].begin(), words["flags"].end());
  features = words["features"];
  includes = words["includes"];
  if (words.contains("negative") || words.contains("phase")) {
    error_phase = words["phase"].at(0);
    error_type = words["type"].at(0);
  }
}

}  // namespace tickvm::test262
