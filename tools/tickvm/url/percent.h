// The percent-encode sets of the URL Standard.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace shell {

class ByteSet {
 public:
  // The control characters and all that is not ASCII.
  constexpr ByteSet() {
    for (size_t byte = 0; byte < members_.size(); ++byte) members_[byte] = byte < ' ' || byte > '~';
  }
  constexpr ByteSet With(std::string_view more) const {
    ByteSet larger = *this;
    for (const char byte : more) larger.members_[static_cast<uint8_t>(byte)] = true;
    return larger;
  }
  constexpr bool Has(char byte) const { return members_[static_cast<uint8_t>(byte)]; }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr ByteSet kControlSet;
inline constexpr ByteSet kFragmentSet = kControlSet.With(" \"<>`");
inline constexpr ByteSet kQuerySet = kControlSet.With(" \"#<>");
inline constexpr ByteSet kSpecialQuerySet = kQuerySet.With("'");
inline constexpr ByteSet kPathSet = kQuerySet.With("?^`{}");
inline constexpr ByteSet kUserinfoSet = kPathSet.With("/:;=@[\\]|");
inline constexpr ByteSet kFormSet = kUserinfoSet.With("$%&+,!'()~");

inline void AppendEncoded(std::string& out, std::string_view text, const ByteSet& set) {
  constexpr char kDigits[] = "0123456789ABCDEF";
  size_t plain = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!set.Has(text[i])) continue;
    const auto byte = static_cast<uint8_t>(text[i]);
    out.append(text, plain, i - plain).append({'%', kDigits[byte >> 4], kDigits[byte & 15]});
    plain = i + 1;
  }
  out.append(text, plain);
}

inline std::string PercentEncode(std::string_view text, const ByteSet& set) {
  std::string out;
  AppendEncoded(out, text, set);
  return out;
}

// Of a character that is a hexadecimal digit.
inline int DigitValue(char digit) { return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10; }

inline std::string PercentDecode(std::string_view text) {
  std::string out(text);
  size_t size = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           absl::ascii_isxdigit(text[i + 1]) && absl::ascii_isxdigit(text[i + 2]);
    out[size++] = is_escape
                      ? static_cast<char>(DigitValue(text[i + 1]) << 4 | DigitValue(text[i + 2]))
                      : text[i];
    if (is_escape) i += 2;
  }
  out.resize(size);
  return out;
}

}  // namespace shell
