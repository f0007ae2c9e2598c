// An integer of any size, as a sign and 64-bit digits. Nothing here collects.
#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "vm/base/result.h"
#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/objects/binary_operator.h"
#include "vm/objects/string.h"

namespace tickvm::js {

struct BigInt : BigIntCell {
  static bool Matches(const Cell& cell) { return cell.type == CellType::kBigInt; }
  static constexpr uint32_t kMaxBits = 1 << 24;

  // `digits` may have leading zeros.
  static BigInt* New(Isolate& vm, std::span<const uint64_t> digits, bool negative);
  // By far the most usual size, worth making without a call.
  static BigInt* FromDigit(Isolate& vm, uint64_t digit, bool negative) {
    if (digit == 0) return New(vm, {}, false);
    auto* const integer = static_cast<BigInt*>(Allocate(vm, BigIntSize(1)));
    static_cast<Cell&>(*integer) = MakeHeader(vm.bigint_shape, CellType::kBigInt, 0, BigIntSize(1));
    integer->digit_count = 1;
    integer->negative = negative;
    *reinterpret_cast<uint64_t*>(integer + 1) = digit;
    return integer;
  }
  static BigInt* FromInt64(Isolate& vm, int64_t value);
  static BigInt* FromUint64(Isolate& vm, uint64_t value);
  // `number` is a whole number.
  static BigInt* FromDouble(Isolate& vm, double number);
  // StringToBigInt, which takes 0x, 0o and 0b prefixes too. Null if `text` is no integer.
  static Result<BigInt*> Parse(Isolate& vm, StringView text);
  static Result<BigInt*> Apply(Isolate& vm, BinaryOperator op, BigInt* left, BigInt* right);
  // BigInt.asIntN and BigInt.asUintN.
  Result<BigInt*> Wrap(uint64_t bits, bool is_signed);

  // Least significant first, with no leading zero; zero has none.
  std::span<const uint64_t> digits() const {
    return {reinterpret_cast<const uint64_t*>(this + 1), digit_count};
  }
  bool IsZero() const { return digit_count == 0; }
  // Of the magnitude.
  uint64_t BitLength() const;
  // Modulo 2^64.
  uint64_t ToUint64() const;
  double ToDouble() const;
  Result<String*> ToStringIfStackAllows(int radix = 10) const;
  // A long BigInt takes more stack than a small thread is sure to have.
  String* ToString(int radix = 10) const;
  std::strong_ordering Compare(const BigInt* other) const;
  std::partial_ordering Compare(double other) const;
};

// For a result of more than BigInt::kMaxBits.
Thrown ThrowBigIntTooBig(Isolate& vm);

}  // namespace tickvm::js
