// Operations on runs of code units of either width.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "vm/objects/string.h"

namespace tickvm::js {

inline StringView ViewOf(std::string_view latin1) {
  return {latin1.data(), static_cast<uint32_t>(latin1.size()), false};
}
inline StringView ViewOf(std::u16string_view utf16) {
  return {utf16.data(), static_cast<uint32_t>(utf16.size()), true};
}

// Covers `count` bytes by runs of a fixed size, which may overlap, unless they are many. That is
// quicker than a call of memcpy or memcmp, above all if what is written is soon read. `handle`
// takes a run's offset and size.
template <typename HandleRun>
[[gnu::always_inline]] inline void CoverBytes(size_t count, HandleRun handle) {
  if (count > 16) {
    handle(0, count);
  } else if (count >= 8) {
    handle(0, 8);
    handle(count - 8, 8);
  } else if (count >= 4) {
    handle(0, 4);
    handle(count - 4, 4);
  } else if (count != 0) {
    handle(0, 1);
    handle(count / 2, 1);
    handle(count - 1, 1);
  }
}

// Widens or narrows as need be.
template <typename Unit>
void CopyUnits(StringView from, Unit* to) {
  if (from.two_byte == (sizeof(Unit) == 2)) {
    CoverBytes(from.length * sizeof(Unit), [&](size_t offset, size_t size) {
      std::memcpy(reinterpret_cast<char*>(to) + offset,
                  static_cast<const char*>(from.data) + offset, size);
    });
  } else {
    from.Visit([to](auto units) { std::copy(units.begin(), units.end(), to); });
  }
}

// Into a sequential string that is being filled.
inline void CopyUnits(StringView from, String* to, uint32_t offset) {
  if (to->two_byte()) return CopyUnits(from, to->sequential_units<char16_t>() + offset);
  CopyUnits(from, to->sequential_units<Latin1>() + offset);
}

// Makes a rope or slice refer to the same text in the sequential string `base`.
void TurnIntoSlice(String* indirect, String* base, uint32_t offset);

bool FitsLatin1(StringView text);
bool IsAscii(std::string_view text);
bool EqualUnits(StringView left, StringView right);
// What String::Hash() gives.
uint32_t HashUnits(StringView text);
// The array index that `text` spells in canonical form.
inline std::optional<uint32_t> ParseArrayIndex(StringView text) {
  constexpr uint32_t kMaxDigits = 10;
  if (text.length == 0 || text.length > kMaxDigits) return std::nullopt;
  if (text[0] == '0' && text.length > 1) return std::nullopt;
  uint64_t index = 0;
  for (uint32_t i = 0; i < text.length; ++i) {
    const uint32_t digit = text[i] - '0';
    if (digit > 9) return std::nullopt;
    index = index * 10 + digit;
  }
  if (index > PropertyKey::kMaxIndex) return std::nullopt;
  return static_cast<uint32_t>(index);
}

// In any radix up to 36; that or more if `unit` is no digit.
inline int DigitValue(char16_t unit) {
  if (unit >= '0' && unit <= '9') return unit - '0';
  return (unit | 0x20) >= 'a' ? (unit | 0x20) - 'a' + 10 : 36;
}
// 2, 8 or 16 if `text` is 0b, 0o or 0x and something more; else 10.
int RadixOfPrefix(StringView text);

// White space or a line terminator.
bool IsWhiteSpace(char16_t unit);
StringView TrimWhiteSpace(StringView text);

}  // namespace tickvm::js
