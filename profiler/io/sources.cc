#include "profiler/io/sources.h"

#include <sys/stat.h>
#include <unicode/utf8.h>
#include <zlib.h>

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"

namespace tickvm::exporter {
namespace {

bool IsNameCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

// Whether `text` starts at a place that engines give to a function: its parameter list, the lone
// parameter of an arrow, a keyword, or for a class's initializer the name of its first field.
bool StartsFunction(std::string_view text) {
  constexpr std::string_view kOpeners = "([#'\"";
  const size_t length = std::find_if_not(text.begin(), text.end(), IsNameCharacter) - text.begin();
  const std::string_view word = text.substr(0, length);
  if (word.empty()) return !text.empty() && kOpeners.find(text.front()) != kOpeners.npos;
  const size_t next = text.find_first_not_of(" \t", length);
  return word == "async" || word == "class" || word == "function" || word == "static" ||
         next == text.npos || text[next] == '=' || text[next] == ';' || text[next] == '/';
}

// Steps along a line to columns, which count UTF-16 units from 1 and must be asked for in order.
class ColumnCursor {
 public:
  explicit ColumnCursor(std::string_view line = "") : line_(line) {}

  // Empty past the end, and in the middle of a word.
  std::string_view TextAt(int column) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(line_.data());
    while (column_ < column && next_ < line_.size()) {
      UChar32 c = 0;
      U8_NEXT_OR_FFFD(bytes, next_, line_.size(), c);
      column_ += c > 0xffff ? 2 : 1;
    }
    const std::string_view text = line_.substr(next_);
    const bool in_word = next_ > 0 && !text.empty() && absl::ascii_isalpha(line_[next_ - 1]) &&
                         absl::ascii_isalpha(text.front());
    return in_word ? "" : text;
  }

 private:
  std::string_view line_;
  size_t next_ = 0;
  int column_ = 1;
};

bool WrittenAfter(const std::string& path, Nanoseconds unix_time) {
  struct stat status;
  return unix_time != Nanoseconds::zero() && stat(path.c_str(), &status) == 0 &&
         std::chrono::seconds(status.st_mtim.tv_sec) + Nanoseconds(status.st_mtim.tv_nsec) >
             unix_time;
}

}  // namespace

std::string_view ScriptSource::Warning() const {
  switch (state) {
    case SourceState::kChanged:
      return "The file has changed since the run, or was transpiled in memory, so its text is not "
             "shown.";
    case SourceState::kNewer:
      return "The file is newer than the profile. If it has changed, the counts may be on the "
             "wrong "
             "lines.";
    default:
      return "";
  }
}

uint32_t SourceChecksum(std::string_view source) {
  // An engine may or may not have mended ill-formed bytes as it read the file.
  const std::string text = WellFormedUtf8(WithoutBom(source));
  return crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

SourceFinder::SourceFinder(const Profile& profile)
    : profile_(profile), expected_(profile.scripts().size()) {
  for (const Profile::Function& function : profile.functions()) {
    // A script's top level has no parameters.
    if (function.column == kNoPosition || function.line == kNoPosition ||
        (function.line == 1 && function.column == 1) || profile[function.script].is_original ||
        !profile.info().facts.starts_at_parameters) {
      continue;
    }
    expected_[IndexOf(function.script)].functions.push_back(&function);
  }
  for (const Profile::Frame& frame : profile.frames()) {
    int& last = expected_[IndexOf(profile[frame.function].script)].last_line;
    last = std::max(last, frame.line);
  }
  for (Expected& expected : expected_) {
    std::sort(expected.functions.begin(), expected.functions.end(), [](auto* a, auto* b) {
      return std::tie(a->line, a->column) < std::tie(b->line, b->column);
    });
  }
}

ScriptSource SourceFinder::Find(ScriptId id) const {
  const Profile::Script& script = profile_[id];
  if (script.source) return {SourceState::kCurrent, script.source};
  if (script.is_outdated) return {SourceState::kChanged};
  std::shared_ptr<const std::string> text = SourceOf(script);
  if (!text) return {};
  if (script.checksum ? *script.checksum != SourceChecksum(*text)
                      : !Fits(expected_[IndexOf(id)], *text)) {
    return {SourceState::kChanged};
  }
  const bool is_newer =
      !script.checksum && WrittenAfter(PathOfUrl(script.url), profile_.info().unix_saved);
  return {is_newer ? SourceState::kNewer : SourceState::kCurrent, std::move(text)};
}

bool SourceFinder::Fits(const Expected& expected, std::string_view text) {
  std::vector<std::string_view> lines = SplitSourceLines(WithoutBom(text));
  const bool has_bom = WithoutBom(text).size() != text.size();
  lines.emplace_back();  // A script returns after its last line ending.
  if (expected.last_line >= std::ssize(lines)) return false;
  int line = kNoPosition;
  ColumnCursor cursor;
  for (const Profile::Function* function : expected.functions) {
    if (function->line >= std::ssize(lines)) return false;
    if (std::exchange(line, function->line) != function->line) cursor = ColumnCursor(lines[line]);
    // Node keeps a byte order mark in a CommonJS file, where it takes a column of the first line.
    if (has_bom && line == 1) continue;
    if (!StartsFunction(cursor.TextAt(function->column))) return false;
  }
  return true;
}

}  // namespace tickvm::exporter
