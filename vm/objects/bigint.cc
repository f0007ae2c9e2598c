// Making, comparing and converting BigInts. Their operators are in bigint_arithmetic.cc.
#include "vm/objects/bigint.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "vm/heap/cell_size.h"
#include "vm/isolate.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

using BigDigits = absl::InlinedVector<uint64_t, 8>;

// As many characters in some radix as one 64-bit digit can stand for.
struct TextChunk {
  explicit TextChunk(int radix) {
    for (; base <= UINT64_MAX / radix; ++length) base *= radix;
  }

  uint64_t base = 1;
  uint32_t length = 0;
};

void MultiplyAndAdd(BigDigits& digits, uint64_t factor, uint64_t carry) {
  for (uint64_t& digit : digits) {
    const __uint128_t product = static_cast<__uint128_t>(digit) * factor + carry;
    digit = static_cast<uint64_t>(product);
    carry = static_cast<uint64_t>(product >> 64);
  }
  if (carry != 0) digits.push_back(carry);
}

// Returns the remainder.
uint64_t DivideInPlace(BigDigits& digits, uint64_t divisor) {
  uint64_t remainder = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    const uint64_t low = *digit;
    *digit = static_cast<uint64_t>((static_cast<__uint128_t>(remainder) << 64 | low) / divisor);
    remainder = low - *digit * divisor;
  }
  if (digits.back() == 0) digits.pop_back();
  return remainder;
}

// The 64 bits from `position` up.
uint64_t BitsAt(std::span<const uint64_t> digits, uint64_t position) {
  const size_t index = position / 64;
  const __uint128_t above = index + 1 < digits.size() ? digits[index + 1] : 0;
  return static_cast<uint64_t>((above << 64 | digits[index]) >> position % 64);
}

}  // namespace

Thrown ThrowBigIntTooBig(Isolate& vm) {
  return ThrowRangeError(vm, "Maximum BigInt size exceeded");
}

BigInt* BigInt::New(Isolate& vm, std::span<const uint64_t> digits, bool negative) {
  while (!digits.empty() && digits.back() == 0) digits = digits.first(digits.size() - 1);
  const size_t bytes = BigIntSize(digits.size());
  auto* const integer = static_cast<BigInt*>(Allocate(vm, bytes));
  static_cast<Cell&>(*integer) = MakeHeader(vm.bigint_shape, CellType::kBigInt, 0, bytes);
  integer->digit_count = digits.size();
  integer->negative = negative && !digits.empty();
  std::copy(digits.begin(), digits.end(), reinterpret_cast<uint64_t*>(integer + 1));
  return integer;
}

BigInt* BigInt::FromInt64(Isolate& vm, int64_t value) {
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  return New(vm, {&magnitude, 1}, value < 0);
}

BigInt* BigInt::FromUint64(Isolate& vm, uint64_t value) { return New(vm, {&value, 1}, false); }

BigInt* BigInt::FromDouble(Isolate& vm, double number) {
  if (std::abs(number) < 0x1p63) return FromInt64(vm, static_cast<int64_t>(number));
  BigDigits digits;
  for (double rest = std::abs(number); rest >= 1; rest /= 0x1p64) {
    digits.push_back(static_cast<uint64_t>(std::fmod(rest, 0x1p64)));
  }
  return New(vm, {digits.data(), digits.size()}, number < 0);
}

Result<BigInt*> BigInt::Parse(Isolate& vm, StringView text) {
  text = TrimWhiteSpace(text);
  const int radix = RadixOfPrefix(text);
  const bool has_sign = text.length > 1 && (text[0] == '-' || text[0] == '+');
  uint32_t next = radix != 10 ? 2 : has_sign ? 1 : 0;
  for (uint32_t i = next; i < text.length; ++i) {
    if (DigitValue(text[i]) >= radix) return nullptr;
  }
  while (next < text.length && text[next] == '0') ++next;
  if ((text.length - next) * std::log2(radix) > kMaxBits) return ThrowBigIntTooBig(vm);

  const TextChunk chunk(radix);
  BigDigits digits;
  while (next < text.length) {
    uint64_t factor = 1;
    uint64_t value = 0;
    for (; next < text.length && factor < chunk.base; ++next, factor *= radix) {
      value = value * radix + DigitValue(text[next]);
    }
    MultiplyAndAdd(digits, factor, value);
  }
  return New(vm, {digits.data(), digits.size()}, has_sign && text[0] == '-');
}

uint64_t BigInt::BitLength() const {
  return IsZero() ? 0 : uint64_t{64} * digit_count - std::countl_zero(digits().back());
}

uint64_t BigInt::ToUint64() const {
  if (IsZero()) return 0;
  return negative ? -digits().front() : digits().front();
}

// Rounds once, from the leading bits and whether any later one is set.
double BigInt::ToDouble() const {
  if (IsZero()) return 0;
  const uint64_t dropped = std::max<uint64_t>(BitLength(), 64) - 64;
  const std::span<const uint64_t> low = digits().first(dropped / 64);
  const bool inexact =
      (digits()[dropped / 64] & ((uint64_t{1} << dropped % 64) - 1)) != 0 ||
      std::any_of(low.begin(), low.end(), [](uint64_t digit) { return digit != 0; });
  const auto leading = static_cast<double>(BitsAt(digits(), dropped) | (inexact ? 1 : 0));
  return std::ldexp(negative ? -leading : leading, static_cast<int>(dropped));
}

String* BigInt::ToString(int radix) const {
  constexpr std::string_view kCharacters = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::string text;
  if (std::has_single_bit(static_cast<unsigned>(radix))) {
    const int step = std::countr_zero(static_cast<unsigned>(radix));
    for (uint64_t bit = 0; bit < BitLength(); bit += step) {
      text += kCharacters[BitsAt(digits(), bit) & (radix - 1)];
    }
  } else {
    const TextChunk chunk(radix);
    for (BigDigits rest(digits().begin(), digits().end()); !rest.empty();) {
      uint64_t part = DivideInPlace(rest, chunk.base);
      for (uint32_t i = 0; i < chunk.length && (part != 0 || !rest.empty()); ++i, part /= radix) {
        text += kCharacters[part % radix];
      }
    }
  }
  if (IsZero()) text += '0';
  if (negative) text += '-';
  std::reverse(text.begin(), text.end());
  return String::FromLatin1(isolate(), text);
}

std::strong_ordering BigInt::Compare(const BigInt* other) const {
  if (negative != other->negative) return other->negative <=> negative;
  std::strong_ordering order = digit_count <=> other->digit_count;
  for (size_t i = digit_count; std::is_eq(order) && i-- > 0;) {
    order = digits()[i] <=> other->digits()[i];
  }
  return negative ? 0 <=> order : order;
}

std::partial_ordering BigInt::Compare(double other) const {
  if (!std::isfinite(other)) return 0.0 <=> other;
  const double whole = std::trunc(other);
  const std::strong_ordering order = Compare(FromDouble(isolate(), whole));
  return std::is_eq(order) ? whole <=> other : order;
}

}  // namespace tickvm::js
