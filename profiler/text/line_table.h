// Where the lines of a script begin, to turn an offset into a line and column and back.
//
// Everything is counted as JavaScript counts it: offsets and columns in UTF-16 code units, and
// lines ending at LF, CR, CRLF, U+2028 or U+2029.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tickvm {

// Both count from 1.
struct SourceLocation {
  int line;
  int column;
};

constexpr bool EndsLine(char32_t c) { return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029; }

class LineTable {
 public:
  // An ill-formed sequence counts as the one U+FFFD that it decodes to.
  explicit LineTable(std::string_view utf8);

  // An offset past the end is on the last line.
  SourceLocation Locate(uint32_t offset) const;
  int line_count() const { return static_cast<int>(starts_.size()); }
  // `line` is from 1 to line_count().
  uint32_t StartOf(int line) const { return starts_[line - 1]; }

 private:
  std::vector<uint32_t> starts_ = {0};
};

}  // namespace tickvm
