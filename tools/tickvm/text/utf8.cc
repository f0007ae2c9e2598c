#include "tools/tickvm/text/utf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <variant>

namespace shell {
namespace {

// Most text is mostly ASCII, so each loop first tries to take this many units at once.
constexpr size_t kAsciiBlock = 16;

template <typename Unit>
constexpr uint64_t kHighBits = sizeof(Unit) == 1 ? 0x8080808080808080 : 0xFF80FF80FF80FF80;

template <typename Unit>
bool IsAsciiBlock(const Unit* units) {
  uint64_t words[kAsciiBlock * sizeof(Unit) / 8];
  std::memcpy(words, units, sizeof(words));
  uint64_t all = 0;
  for (const uint64_t word : words) all |= word;
  return (all & kHighBits<Unit>) == 0;
}

// Through a local copy, so that the compiler sees no overlap and uses vector instructions.
template <typename From, typename To>
void CopyAsciiBlock(const From* from, To* to) {
  From source[kAsciiBlock];
  std::memcpy(source, from, sizeof(source));
  for (size_t i = 0; i < kAsciiBlock; ++i) to[i] = static_cast<To>(source[i] & 0x7F);
}

template <typename Text>
UChar32 NextCodePoint(Text text, size_t& i) {
  const char16_t unit = UnitAt(text, i++);
  if (!U16_IS_SURROGATE(unit)) return unit;
  if (!U16_IS_LEAD(unit) || i == text.size() || !U16_IS_TRAIL(UnitAt(text, i))) return 0xFFFD;
  return U16_GET_SUPPLEMENTARY(unit, UnitAt(text, i++));
}

template <typename Text>
size_t CountUtf8(Text text) {
  // A surrogate counts as three bytes, as U+FFFD would, but the second of a pair counts as one.
  const auto size_of = [](char16_t before, char16_t unit) {
    const bool ends_pair = ((before & 0xFC00) == 0xD800) & ((unit & 0xFC00) == 0xDC00);
    return static_cast<uint16_t>(1 + (unit >= 0x80) + (unit >= 0x800) - 2 * ends_pair);
  };
  if (text.empty()) return 0;
  size_t length = size_of(0, UnitAt(text, 0));
  size_t i = 1;
  // A loop of fixed length becomes vector instructions.
  constexpr size_t kStride = 128;
  for (; i + kStride <= text.size(); i += kStride) {
    uint16_t sum = 0;
    for (size_t j = 0; j < kStride; ++j)
      sum += size_of(UnitAt(text, i + j - 1), UnitAt(text, i + j));
    length += sum;
  }
  for (; i < text.size(); ++i) length += size_of(UnitAt(text, i - 1), UnitAt(text, i));
  return length;
}

// How many units at the start of a block are ASCII. Both supported CPUs are little-endian.
template <typename Unit>
size_t CountLeadingAscii(const Unit* units) {
  constexpr size_t kUnitsInWord = 8 / sizeof(Unit);
  for (size_t i = 0; i < kAsciiBlock; i += kUnitsInWord) {
    uint64_t word = 0;
    std::memcpy(&word, units + i, sizeof(word));
    word &= kHighBits<Unit>;
    if (word != 0) return i + std::countr_zero(word) / (8 * sizeof(Unit));
  }
  return kAsciiBlock;
}

template <typename Text>
size_t ConvertToUtf8(Text text, std::span<char> out) {
  auto* const bytes = reinterpret_cast<uint8_t*>(out.data());
  size_t written = 0;
  for (size_t i = 0; i < text.size();) {
    // All of a block is copied, and the rest of the text then overwrites what was not ASCII. With
    // this much room that text is sure to fit, so no stray byte is left behind.
    if (i + kAsciiBlock <= text.size() && written + 3 * kAsciiBlock < out.size() &&
        UnitAt(text, i) < 0x80) {
      CopyAsciiBlock(&text[i], bytes + written);
      const size_t count = CountLeadingAscii(&text[i]);
      written += count;
      i += count;
      if (count == kAsciiBlock) continue;
    }
    const UChar32 code_point = NextCodePoint(text, i);
    if (written + 4 > out.size() && written + U8_LENGTH(code_point) > out.size()) break;
    U8_APPEND_UNSAFE(bytes, written, code_point);
  }
  return written;
}

size_t AsciiPrefixOf(std::string_view bytes) {
  constexpr size_t kStride = 4 * kAsciiBlock;
  size_t i = 0;
  for (; i + kStride <= bytes.size(); i += kStride) {
    uint8_t all = 0;
    for (size_t j = 0; j < kStride; ++j) all |= bytes[i + j];
    if (all >= 0x80) break;
  }
  while (i < bytes.size() && UnitAt(bytes, i) < 0x80) ++i;
  return i;
}

}  // namespace

bool IsAsciiText(std::string_view bytes) { return AsciiPrefixOf(bytes) == bytes.size(); }

bool IsUtf8Text(std::string_view bytes) {
  const auto size = static_cast<ptrdiff_t>(bytes.size());
  for (auto i = static_cast<ptrdiff_t>(AsciiPrefixOf(bytes)); i < size;) {
    UChar32 code_point = 0;
    U8_NEXT(bytes.data(), i, size, code_point);
    if (code_point < 0) return false;
  }
  return true;
}

size_t Utf8LengthOf(CodeUnits text) {
  const auto* const latin1 = std::get_if<std::string_view>(&text);
  if (latin1 == nullptr) return CountUtf8(std::get<std::u16string_view>(text));
  const size_t ascii = AsciiPrefixOf(*latin1);
  return ascii + CountUtf8(latin1->substr(ascii));
}

size_t WriteUtf8(CodeUnits text, std::span<char> out) {
  const auto* const latin1 = std::get_if<std::string_view>(&text);
  if (latin1 == nullptr) return ConvertToUtf8(std::get<std::u16string_view>(text), out);
  const size_t ascii = latin1->copy(out.data(), AsciiPrefixOf(latin1->substr(0, out.size())));
  return ascii + ConvertToUtf8(latin1->substr(ascii), out.subspan(ascii));
}

size_t ReadUtf8(std::string_view bytes, char16_t* out) {
  const auto size = static_cast<ptrdiff_t>(bytes.size());
  constexpr auto kBlock = static_cast<ptrdiff_t>(kAsciiBlock);
  size_t count = 0;
  for (ptrdiff_t i = 0; i < size;) {
    const ptrdiff_t end = std::min(i + kBlock, size);
    if (end - i == kBlock && IsAsciiBlock(&bytes[i])) {
      CopyAsciiBlock(&bytes[i], out + count);
      count += kAsciiBlock;
      i = end;
    }
    while (i < end) {
      UChar32 code_point = 0;
      U8_NEXT_OR_FFFD(bytes.data(), i, size, code_point);
      U16_APPEND_UNSAFE(out, count, code_point);
    }
  }
  return count;
}

}  // namespace shell
