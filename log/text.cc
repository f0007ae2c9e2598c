#include "log/text.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "absl/strings/str_format.h"

namespace tickvm {
namespace {

constexpr UChar32 kReplacementCharacter = 0xFFFD;

// Negative for a sequence that is not UTF-8.
UChar32 TakeCodePoint(std::string_view& text) {
  int32_t length = 0;
  UChar32 code_point;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  U8_NEXT(bytes, length, static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH)),
          code_point);
  text.remove_prefix(length);
  return code_point;
}

// Takes `\xNN` or `\uNNNN`.
std::optional<UChar32> TakeNumericEscape(std::string_view& text) {
  const size_t length = text.starts_with("\\x") ? 4 : text.starts_with("\\u") ? 6 : 0;
  if (length == 0 || text.size() < length) return std::nullopt;
  uint16_t unit = 0;
  const char* const end = text.data() + length;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  text.remove_prefix(length);
  return unit;
}

UChar32 TakeEscapedCodePoint(std::string_view& text) {
  if (text.starts_with("\\n") || text.starts_with("\\\\")) {
    const char escaped = text[1];
    text.remove_prefix(2);
    return escaped == 'n' ? '\n' : '\\';
  }
  const std::optional<UChar32> unit = TakeNumericEscape(text);
  if (!unit) return TakeCodePoint(text);
  if (!U16_IS_SURROGATE(*unit)) return *unit;
  std::string_view rest = text;
  const std::optional<UChar32> trail = TakeNumericEscape(rest);
  if (!U16_IS_LEAD(*unit) || !trail || !U16_IS_TRAIL(*trail)) return kReplacementCharacter;
  text = rest;
  return U16_GET_SUPPLEMENTARY(*unit, *trail);
}

}  // namespace

std::string EscapedText::Unescape() const {
  std::string text;
  text.reserve(raw.size());
  for (std::string_view rest = raw; !rest.empty();) {
    const size_t plain =
        std::find_if(rest.begin(), rest.end(), [](uint8_t c) { return c == '\\' || c >= 0x80; }) -
        rest.begin();
    text.append(rest.data(), plain);
    rest.remove_prefix(plain);
    if (rest.empty()) break;
    const UChar32 code_point = TakeEscapedCodePoint(rest);
    char bytes[U8_MAX_LENGTH];
    size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, code_point < 0 ? kReplacementCharacter : code_point);
    text.append(bytes, length);
  }
  return text;
}

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const UChar32 c = TakeCodePoint(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (c == '\n') {
      shown += "\\n";
    } else if (c < 0) {
      for (const uint8_t byte : bytes) absl::StrAppendFormat(&shown, "\\x%02x", byte);
    } else if (c < 0x20 || (c >= 0x7F && c < 0xA0)) {
      absl::StrAppendFormat(&shown, "\\x%02x", c);
    } else {
      shown += bytes;
    }
  }
  return shown;
}

bool LessByUtf16(std::string_view a, std::string_view b) {
  // The two encodings order text alike, except that UTF-16 puts U+E000 to U+FFFF, whose lead bytes
  // are 0xEE and 0xEF, after all that needs surrogates.
  const auto rank = [](uint8_t byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte; };
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(),
                                      [&](uint8_t x, uint8_t y) { return rank(x) < rank(y); });
}

}  // namespace tickvm
