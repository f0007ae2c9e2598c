#include "profiler/text/line_table.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstddef>

namespace tickvm {

LineTable::LineTable(std::string_view utf8) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(utf8.data());
  uint32_t offset = 0;
  for (size_t next = 0; next < utf8.size();) {
    if (bytes[next] > '\r' && U8_IS_SINGLE(bytes[next])) [[likely]] {
      ++next;
      ++offset;
      continue;
    }
    UChar32 c = 0;
    U8_NEXT_OR_FFFD(bytes, next, utf8.size(), c);
    offset += U16_LENGTH(c);
    const bool begins_crlf = c == '\r' && utf8.substr(next).starts_with('\n');
    if (EndsLine(c) && !begins_crlf) starts_.push_back(offset);
  }
}

SourceLocation LineTable::Locate(uint32_t offset) const {
  const auto next_line = std::ranges::upper_bound(starts_, offset);
  return {static_cast<int>(next_line - starts_.begin()),
          static_cast<int>(offset - next_line[-1] + 1)};
}

}  // namespace tickvm
