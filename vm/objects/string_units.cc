#include "vm/objects/string_units.h"

#include "vm/objects/hashing.h"

namespace tickvm::js {
namespace {

template <typename Unit>
uint64_t FourUnits(const Unit* units) {
  if constexpr (sizeof(Unit) == 2) {
    uint64_t word;
    std::memcpy(&word, units, sizeof(word));
    return word;
  } else {
    uint32_t bytes;
    std::memcpy(&bytes, units, sizeof(bytes));
    const uint64_t pairs = (bytes | uint64_t{bytes} << 16) & 0x0000'FFFF'0000'FFFF;
    return (pairs | pairs << 8) & 0x00FF'00FF'00FF'00FF;
  }
}

// The union of all their bits, gathered a word at a time.
uint64_t UnionOfWords(const void* data, size_t bytes) {
  const auto* const start = static_cast<const char*>(data);
  uint64_t all = 0;
  size_t i = 0;
  for (uint64_t word; i + sizeof(word) <= bytes; i += sizeof(word)) {
    std::memcpy(&word, start + i, sizeof(word));
    all |= word;
  }
  for (; i < bytes; ++i) all |= uint64_t{static_cast<uint8_t>(start[i])} << 8 * (i % 8);
  return all;
}

}  // namespace

bool FitsLatin1(StringView text) {
  return !text.two_byte ||
         (UnionOfWords(text.data, size_t{2} * text.length) & 0xFF00'FF00'FF00'FF00) == 0;
}

bool IsAscii(std::string_view text) {
  return (UnionOfWords(text.data(), text.size()) & 0x8080'8080'8080'8080) == 0;
}

bool EqualUnits(StringView left, StringView right) {
  if (left.length != right.length) return false;
  if (left.two_byte == right.two_byte) {
    bool equal = true;
    CoverBytes(size_t{left.length} << left.two_byte, [&](size_t offset, size_t size) {
      equal = equal && std::memcmp(static_cast<const char*>(left.data) + offset,
                                   static_cast<const char*>(right.data) + offset, size) == 0;
    });
    return equal;
  }
  if (left.two_byte) std::swap(left, right);
  return std::equal(left.latin1().begin(), left.latin1().end(), right.utf16().begin());
}

uint32_t HashUnits(StringView text) {
  const uint64_t hash = text.Visit([](auto units) {
    uint64_t state = 0x243F'6A88'85A3'08D3 + units.size();
    size_t i = 0;
    for (; i + 4 <= units.size(); i += 4) state = MixIntoHash(state, FourUnits(&units[i]));
    uint64_t rest = 0;
    for (; i < units.size(); ++i) rest = rest << 16 | units[i];
    return MixIntoHash(state, rest);
  });
  return FinishHash(hash);
}

int RadixOfPrefix(StringView text) {
  if (text.length < 3 || text[0] != '0') return 10;
  const int letter = text[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

bool IsWhiteSpace(char16_t unit) {
  if (unit < 0x80) return unit == ' ' || (unit >= '\t' && unit <= '\r');
  return unit == 0xA0 || unit == 0x1680 || (unit >= 0x2000 && unit <= 0x200A) || unit == 0x2028 ||
         unit == 0x2029 || unit == 0x202F || unit == 0x205F || unit == 0x3000 || unit == 0xFEFF;
}

StringView TrimWhiteSpace(StringView text) {
  uint32_t start = 0;
  uint32_t end = text.length;
  while (start < end && IsWhiteSpace(text[start])) ++start;
  while (start < end && IsWhiteSpace(text[end - 1])) --end;
  return text.Sub(start, end - start);
}

}  // namespace tickvm::js
