#include "log/fields.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <optional>

namespace tickvm {
namespace {

std::string_view TrimBlanks(std::string_view field) {
  while (field.ends_with(' ') || field.ends_with('\t')) field.remove_suffix(1);
  while (field.starts_with(' ')) field.remove_prefix(1);
  return field;
}

std::optional<uint64_t> ParseMagnitude(std::string_view field) {
  const bool hex = field.starts_with("0x") || field.starts_with("0X");
  const char* const end = field.data() + field.size();
  uint64_t value = 0;
  const auto [stop, error] =
      std::from_chars(field.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

// Negative numbers wrap around.
std::optional<uint64_t> ParseWithSign(std::string_view field) {
  const bool negative = field.starts_with('-');
  if (negative || field.starts_with('+')) field.remove_prefix(1);
  const std::optional<uint64_t> magnitude = ParseMagnitude(field);
  return magnitude && negative ? 0 - *magnitude : magnitude;
}

// Most of a long log is the addresses in its stacks, so they are parsed sixteen bytes at a time.
static_assert(std::endian::native == std::endian::little);
using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Pairs8 = uint16_t __attribute__((vector_size(16)));
using Bytes8 = uint8_t __attribute__((vector_size(8)));

// Gathers the low nibbles of sixteen bytes, the first byte's becoming the most significant.
uint64_t PackNibbles(Bytes16 bytes) {
  const Pairs8 pairs = std::bit_cast<Pairs8>(bytes & 0xF);
  const Bytes8 packed = __builtin_convertvector(pairs << 4 | pairs >> 8, Bytes8);
  return __builtin_bswap64(std::bit_cast<uint64_t>(packed));
}

struct HexPrefix {
  int digits;
  uint64_t value;  // Meaningless if there are no digits.
};

HexPrefix ParseHexPrefix(const char* sixteen_bytes) {
  Bytes16 text;
  std::memcpy(&text, sixteen_bytes, sizeof text);
  const auto is_digit = std::bit_cast<Bytes16>(text - '0' < 10);
  const auto is_letter = std::bit_cast<Bytes16>(text - 'a' < 6);
  const int digits = std::countl_one(PackNibbles(is_digit | is_letter)) / 4;
  return {digits, PackNibbles(text + (is_letter & 9)) >> ((64 - 4 * digits) % 64)};
}

}  // namespace

std::string_view Fields::Raw() {
  const std::string_view rest = Rest();
  const size_t comma = rest.find(',');
  if (comma == std::string_view::npos) return rest;
  rest_ = rest.substr(comma + 1);
  ended_ = false;
  return rest.substr(0, comma);
}

std::string_view Fields::Rest() {
  if (ended_ && ok()) error_ = "too few fields";
  const std::string_view rest = rest_;
  rest_ = {};
  ended_ = true;
  return rest;
}

uint64_t Fields::Unsigned(uint64_t max) {
  const std::string_view field = Raw();
  const std::optional<uint64_t> value = ParseMagnitude(TrimBlanks(field));
  if (value && *value <= max) return *value;
  Fail(value ? "is out of range" : "is not a number", field);
  return 0;
}

int64_t Fields::Signed() {
  // Sums and differences of times and offsets within this bound cannot overflow.
  constexpr int64_t kLimit = int64_t{1} << 61;
  const std::string_view field = Raw();
  const std::optional<uint64_t> bits = ParseWithSign(TrimBlanks(field));
  const auto value = static_cast<int64_t>(bits.value_or(0));
  if (bits && value > -kLimit && value < kLimit) return value;
  Fail(bits ? "is out of range" : "is not a number", field);
  return 0;
}

AddressRange Fields::Range(Address start, Address end) {
  if (end < start && ok()) error_ = "the range ends before it starts";
  return {start, end};
}

bool Fields::Stack(Address pc, std::vector<Address>& stack) {
  bool overflow = false;
  while (more()) {
    TakeHexFrames(stack);
    const std::string_view field = TrimBlanks(Raw());
    if (field.empty()) continue;
    if (field == "overflow") {
      overflow = true;
    } else if (const std::optional<uint64_t> value = ParseWithSign(field)) {
      stack.push_back(field[0] == '+' || field[0] == '-' ? pc += *value : *value);
    } else {
      Fail("is not an address", field);
    }
  }
  return overflow;
}

// Stops at anything unusual, and before it would read past the line.
void Fields::TakeHexFrames(std::vector<Address>& stack) {
  constexpr ptrdiff_t kLongestField = sizeof("0x") + sizeof(Bytes16);
  const char* next = rest_.data();
  const char* const end = next + rest_.size();
  // Guessing that a field is as long as the last lets the processor start on the next one early.
  int digits = 1;
  while (end - next >= kLongestField && next[0] == '0' && next[1] == 'x') {
    const HexPrefix hex = ParseHexPrefix(next + 2);
    if (next[2 + digits] != ',' || hex.digits < digits) {
      if (hex.digits == 0 || next[2 + hex.digits] != ',') break;
      digits = hex.digits;
    }
    stack.push_back(hex.value);
    next += 2 + digits + 1;
  }
  rest_ = {next, end};
}

void Fields::Fail(std::string_view problem, std::string_view field) {
  constexpr size_t kShownLength = 40;
  if (!ok()) return;
  error_.append("\"").append(field.substr(0, kShownLength));
  error_.append(field.size() > kShownLength ? "...\" " : "\" ").append(problem);
}

}  // namespace tickvm
