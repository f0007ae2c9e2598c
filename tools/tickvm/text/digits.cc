#include "tools/tickvm/text/digits.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "tools/tickvm/text/base64_blocks.h"
#include "tools/tickvm/text/utf8.h"

namespace shell {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kBase64Url =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// From a character to its value in either alphabet, or to -1.
constexpr std::array<int8_t, 256> ValuesOf(std::string_view alphabet, std::string_view other) {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < alphabet.size(); ++i) {
    values[static_cast<uint8_t>(alphabet[i])] = static_cast<int8_t>(i);
    values[static_cast<uint8_t>(other[i])] = static_cast<int8_t>(i);
  }
  return values;
}

constexpr auto kHexValues = ValuesOf("0123456789abcdef", "0123456789ABCDEF");
constexpr auto kBase64Values = ValuesOf(kBase64, kBase64Url);

constexpr char HexDigit(uint8_t value) {
  return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10));
}

}  // namespace

size_t EncodeHex(std::string_view bytes, char* out) {
  const auto encode = [](const char* from, size_t count, char* to) {
    for (size_t i = 0; i < count; ++i) {
      to[2 * i] = HexDigit(static_cast<uint8_t>(from[i]) >> 4);
      to[2 * i + 1] = HexDigit(from[i] & 15);
    }
  };
  // A block of fixed size in a local array becomes vector instructions.
  char block[16];
  size_t i = 0;
  for (; i + sizeof(block) <= bytes.size(); i += sizeof(block)) {
    std::memcpy(block, &bytes[i], sizeof(block));
    encode(block, sizeof(block), out + 2 * i);
  }
  encode(bytes.data() + i, bytes.size() - i, out + 2 * i);
  return 2 * bytes.size();
}

size_t DecodeHex(std::string_view digits, std::span<char> out) {
  const size_t count = std::min(digits.size() / 2, out.size());
  for (size_t i = 0; i < count; ++i) {
    const int8_t high = kHexValues[UnitAt(digits, 2 * i)];
    const int8_t low = kHexValues[UnitAt(digits, 2 * i + 1)];
    if ((high | low) < 0) return i;
    out[i] = static_cast<char>(high << 4 | low);
  }
  return count;
}

size_t EncodeBase64(std::string_view bytes, bool for_url, char* out) {
  const std::string_view alphabet = for_url ? kBase64Url : kBase64;
  const size_t groups = EncodeBase64Blocks(bytes, alphabet[62], alphabet[63], out);
  size_t written = 4 * groups;
  const auto digit = [alphabet](uint32_t bits) { return alphabet[bits & 63]; };
  size_t i = 3 * groups;
  for (; i + 3 <= bytes.size(); i += 3, written += 4) {
    const uint32_t bits = UnitAt(bytes, i) << 16 | UnitAt(bytes, i + 1) << 8 | UnitAt(bytes, i + 2);
    const char group[] = {digit(bits >> 18), digit(bits >> 12), digit(bits >> 6), digit(bits)};
    std::memcpy(out + written, group, sizeof(group));
  }
  if (const size_t count = bytes.size() - i; count > 0) {
    const uint32_t bits = UnitAt(bytes, i) << 16 | (count > 1 ? UnitAt(bytes, i + 1) << 8 : 0);
    for (size_t j = 0; j <= count; ++j) out[written++] = digit(bits >> (18 - 6 * j));
  }
  while (!for_url && written % 4 != 0) out[written++] = '=';
  return written;
}

size_t DecodeBase64(std::string_view digits, std::span<char> out) {
  size_t written = 0;
  uint32_t bits = 0;
  int bit_count = 0;
  for (size_t i = 0; i < digits.size() && written < out.size(); ++i) {
    if (bit_count == 0) {
      const size_t groups = DecodeBase64Blocks(digits.substr(i), out.subspan(written));
      written += 3 * groups;
      i += 4 * groups;
      if (i == digits.size() || written == out.size()) break;
    }
    if (digits[i] == '=') break;
    const int8_t value = kBase64Values[UnitAt(digits, i)];
    if (value < 0) continue;
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      out[written++] = static_cast<char>(bits >> bit_count);
    }
  }
  return written;
}

}  // namespace shell
