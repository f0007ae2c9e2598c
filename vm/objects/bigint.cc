// Making, comparing and converting BigInts. Their operators are in bigint_arithmetic.cc.
#include "vm/objects/bigint.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>

#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/heap/words.h"
#include "vm/objects/gmp_integer.h"
#include "vm/objects/string_units.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

// The 64 bits from `position` up.
uint64_t BitsAt(std::span<const uint64_t> digits, uint64_t position) {
  const size_t index = position / 64;
  const __uint128_t above = index + 1 < digits.size() ? digits[index + 1] : 0;
  return static_cast<uint64_t>((above << 64 | digits[index]) >> position % 64);
}

}  // namespace

Thrown ThrowBigIntTooBig(Isolate& vm) {
  return ThrowError(vm, ErrorType::kRangeError, {"Maximum BigInt size exceeded"});
}

BigInt* BigInt::New(Isolate& vm, std::span<const uint64_t> digits, bool negative) {
  while (!digits.empty() && digits.back() == 0) digits = digits.first(digits.size() - 1);
  const size_t bytes = BigIntSize(digits.size());
  auto* const integer = static_cast<BigInt*>(Allocate(vm, bytes));
  static_cast<Cell&>(*integer) = MakeHeader(vm.bigint_shape, CellType::kBigInt, 0, bytes);
  integer->digit_count = digits.size();
  integer->negative = negative && !digits.empty();
  CoverWords(digits.size(), [&](size_t first, size_t size) {
    std::memcpy(reinterpret_cast<uint64_t*>(integer + 1) + first, &digits[first], size);
  });
  return integer;
}

BigInt* BigInt::FromInt64(Isolate& vm, int64_t value) {
  return FromDigit(vm, value < 0 ? -static_cast<uint64_t>(value) : value, value < 0);
}

BigInt* BigInt::FromUint64(Isolate& vm, uint64_t value) { return FromDigit(vm, value, false); }

BigInt* BigInt::FromDouble(Isolate& vm, double number) {
  if (std::abs(number) < 0x1p63) return FromInt64(vm, static_cast<int64_t>(number));
  GmpResult& result = vm.extension<GmpResult>();
  mpz_set_d(result, number);
  return result.ToBigInt().value();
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

  TRY(CheckStackForGmp(vm, static_cast<size_t>((text.length - next) * std::log2(radix) / 64)));
  std::string digits = has_sign && text[0] == '-' ? "-0" : "0";
  for (; next < text.length; ++next) digits += static_cast<char>(text[next]);
  GmpResult& result = vm.extension<GmpResult>();
  mpz_set_str(result, digits.c_str(), radix);
  return result.ToBigInt();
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

Result<String*> BigInt::ToStringIfStackAllows(int radix) const {
  TRY(CheckStackForGmp(isolate(), digit_count));
  return ToString(radix);
}

String* BigInt::ToString(int radix) const {
  const GmpOperand value(this);
  // With room for a sign and a terminator.
  std::string text(mpz_sizeinbase(value, radix) + 2, '\0');
  return String::FromLatin1(isolate(), mpz_get_str(text.data(), radix, value));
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
  if (std::isnan(other)) return std::partial_ordering::unordered;
  return mpz_cmp_d(GmpOperand(this), other) <=> 0;
}

}  // namespace tickvm::js
