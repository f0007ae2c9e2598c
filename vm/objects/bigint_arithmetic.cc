// BigInt's operators: in machine words where the operands are short, else by Boost.Multiprecision.

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <optional>

#include "vm/objects/bigint.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Numbers of up to this many bits need no allocation.
constexpr unsigned kInlineBigIntBits = 512;
using WideInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<kInlineBigIntBits>,
                                  boost::multiprecision::et_off>;
static_assert(sizeof(boost::multiprecision::limb_type) == sizeof(uint64_t));

WideInteger Widen(const BigInt* integer) {
  WideInteger wide;
  if (integer->IsZero()) return wide;
  wide.backend().resize(integer->digit_count, integer->digit_count);
  std::copy(integer->digits().begin(), integer->digits().end(), wide.backend().limbs());
  wide.backend().sign(integer->negative);
  return wide;
}

Result<BigInt*> Narrow(Isolate& vm, const WideInteger& wide) {
  const auto& backend = wide.backend();
  if (backend.size() > BigInt::kMaxBits / 64) return ThrowBigIntTooBig(vm);
  return BigInt::New(vm, {reinterpret_cast<const uint64_t*>(backend.limbs()), backend.size()},
                     backend.sign());
}

BigInt* Narrow(Isolate& vm, __int128_t wide) {
  const __uint128_t magnitude = wide < 0 ? -wide : wide;
  const uint64_t digits[] = {static_cast<uint64_t>(magnitude),
                             static_cast<uint64_t>(magnitude >> 64)};
  return BigInt::New(vm, digits, wide < 0);
}

// The magnitude must be below 2^127.
__int128_t ToInt128(const BigInt* integer) {
  __uint128_t magnitude = 0;
  if (integer->digit_count > 0) magnitude = integer->digits()[0];
  if (integer->digit_count > 1) magnitude |= static_cast<__uint128_t>(integer->digits()[1]) << 64;
  return static_cast<__int128_t>(integer->negative ? -magnitude : magnitude);
}

// The operators that C++ has too.
template <typename Integer>
Integer ApplyToIntegers(BinaryOperator op, const Integer& left, const Integer& right) {
  switch (op) {
    case BinaryOperator::kAdd:
      return left + right;
    case BinaryOperator::kSubtract:
      return left - right;
    case BinaryOperator::kMultiply:
      return left * right;
    case BinaryOperator::kDivide:
      return left / right;
    case BinaryOperator::kRemainder:
      return left % right;
    case BinaryOperator::kBitAnd:
      return left & right;
    case BinaryOperator::kBitOr:
      return left | right;
    default:
      return left ^ right;
  }
}

constexpr uint64_t kShortBigIntBits = 126;

// Any larger magnitude has the same effect as a shift count or an exponent.
uint64_t ClampedMagnitude(const BigInt* integer) {
  constexpr uint64_t kBeyondAnySize = BigInt::kMaxBits + 1;
  if (integer->digit_count != 1) return integer->IsZero() ? 0 : kBeyondAnySize;
  return std::min(integer->digits().front(), kBeyondAnySize);
}

Result<BigInt*> ShiftBigInt(Isolate& vm, BigInt* value, uint64_t count, bool leftwards) {
  if (value->IsZero()) return value;
  const uint64_t bits = value->BitLength();
  if (leftwards) {
    if (bits + count <= kShortBigIntBits) return Narrow(vm, ToInt128(value) << count);
    if (bits + count > BigInt::kMaxBits) return ThrowBigIntTooBig(vm);
    return Narrow(vm, Widen(value) << count);
  }
  if (count >= bits) return BigInt::FromInt64(vm, value->negative ? -1 : 0);
  if (bits <= kShortBigIntBits) return Narrow(vm, ToInt128(value) >> count);
  if (!value->negative) return Narrow(vm, Widen(value) >> count);
  return Narrow(vm, -((-Widen(value) - 1) >> count) - 1);
}

Result<BigInt*> RaiseBigInt(Isolate& vm, BigInt* base, BigInt* exponent) {
  if (exponent->negative) return ThrowRangeError(vm, "Exponent must be non-negative");
  if (exponent->IsZero()) return BigInt::FromInt64(vm, 1);
  if (base->BitLength() <= 1) {
    const bool even = exponent->digits().front() % 2 == 0;
    return base->negative && even ? BigInt::FromInt64(vm, 1) : base;
  }
  const uint64_t count = ClampedMagnitude(exponent);
  if ((base->BitLength() - 1) * count > BigInt::kMaxBits) return ThrowBigIntTooBig(vm);
  return Narrow(vm, boost::multiprecision::pow(Widen(base), static_cast<unsigned>(count)));
}

}  // namespace

Result<BigInt*> BigInt::Apply(Isolate& vm, BinaryOperator op, BigInt* left, BigInt* right) {
  uint64_t bits = std::max(left->BitLength(), right->BitLength());
  switch (op) {
    case BinaryOperator::kShiftLeft:
    case BinaryOperator::kShiftRight:
      return ShiftBigInt(vm, left, ClampedMagnitude(right),
                         (op == BinaryOperator::kShiftLeft) != right->negative);
    case BinaryOperator::kShiftRightUnsigned:
      return ThrowTypeError(vm, "BigInts have no unsigned right shift, use >> instead");
    case BinaryOperator::kExponent:
      return RaiseBigInt(vm, left, right);
    case BinaryOperator::kMultiply:
      bits = left->BitLength() + right->BitLength();
      if (bits > kMaxBits + 1) return ThrowBigIntTooBig(vm);
      break;
    case BinaryOperator::kDivide:
    case BinaryOperator::kRemainder:
      if (right->IsZero()) return ThrowRangeError(vm, "Division by zero");
      break;
    default:
      break;
  }
  if (bits <= kShortBigIntBits) {
    return Narrow(vm, ApplyToIntegers(op, ToInt128(left), ToInt128(right)));
  }
  return Narrow(vm, ApplyToIntegers(op, Widen(left), Widen(right)));
}

Result<BigInt*> BigInt::Wrap(uint64_t bits, bool is_signed) {
  Isolate& vm = isolate();
  if (bits == 0) return FromInt64(vm, 0);
  if (bits <= 64) {
    const uint64_t raised = ToUint64() << (64 - bits);
    return is_signed ? FromInt64(vm, static_cast<int64_t>(raised) >> (64 - bits))
                     : FromUint64(vm, raised >> (64 - bits));
  }
  if (BitLength() < bits && (is_signed || !negative)) return this;
  if (bits > kMaxBits) return ThrowBigIntTooBig(vm);
  const WideInteger modulus = WideInteger(1) << bits;
  const WideInteger low = Widen(this) & (modulus - 1);
  return Narrow(vm, is_signed && low >= modulus >> 1 ? low - modulus : low);
}

}  // namespace tickvm::js
