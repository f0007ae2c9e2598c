// BigInt's operators: in machine words where the operands have one digit, else by GMP.

#include <algorithm>

#include "vm/heap/cell_size.h"
#include "vm/objects/bigint.h"
#include "vm/objects/gmp_integer.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

// Whether it is small enough for sums and differences to fit an __int128_t.
bool IsShortSummand(const BigInt* integer) {
  return integer->digit_count < 2 || (integer->digit_count == 2 && integer->digits()[1] >> 62 == 0);
}

// Of an integer with at most one digit.
uint64_t ShortMagnitude(const BigInt* integer) {
  return integer->IsZero() ? 0 : integer->digits().front();
}

// Of an integer with at most two.
__uint128_t WideMagnitude(const BigInt* integer) {
  const __uint128_t high = integer->digit_count == 2 ? integer->digits()[1] : 0;
  return high << 64 | ShortMagnitude(integer);
}

// Of one that IsShortSummand().
__int128_t ShortValue(const BigInt* integer) {
  const auto magnitude = static_cast<__int128_t>(WideMagnitude(integer));
  return integer->negative ? -magnitude : magnitude;
}

[[gnu::always_inline]] inline BigInt* FromMagnitude(Isolate& vm, __uint128_t magnitude,
                                                    bool negative) {
  const uint64_t digits[] = {static_cast<uint64_t>(magnitude),
                             static_cast<uint64_t>(magnitude >> 64)};
  return digits[1] == 0 ? BigInt::FromDigit(vm, digits[0], negative)
                        : BigInt::New(vm, digits, negative);
}
BigInt* FromInt128(Isolate& vm, __int128_t value) {
  return FromMagnitude(vm, value < 0 ? -value : value, value < 0);
}

BigInt* ApplyToShort(Isolate& vm, BinaryOperator op, const BigInt* left, const BigInt* right) {
  const bool signs_differ = left->negative != right->negative;
  switch (op) {
    case BinaryOperator::kAdd:
      return FromInt128(vm, ShortValue(left) + ShortValue(right));
    case BinaryOperator::kSubtract:
      return FromInt128(vm, ShortValue(left) - ShortValue(right));
    case BinaryOperator::kMultiply:
      return FromMagnitude(vm, __uint128_t{ShortMagnitude(left)} * ShortMagnitude(right),
                           signs_differ);
    case BinaryOperator::kDivide:
      return FromMagnitude(vm, ShortMagnitude(left) / right->digits().front(), signs_differ);
    case BinaryOperator::kRemainder:
      return FromMagnitude(vm, ShortMagnitude(left) % right->digits().front(), left->negative);
    case BinaryOperator::kBitAnd:
      return FromInt128(vm, ShortValue(left) & ShortValue(right));
    case BinaryOperator::kBitOr:
      return FromInt128(vm, ShortValue(left) | ShortValue(right));
    default:
      return FromInt128(vm, ShortValue(left) ^ ShortValue(right));
  }
}

decltype(&mpz_add) GmpFunctionFor(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::kAdd:
      return mpz_add;
    case BinaryOperator::kSubtract:
      return mpz_sub;
    case BinaryOperator::kMultiply:
      return mpz_mul;
    case BinaryOperator::kDivide:
      return mpz_tdiv_q;
    case BinaryOperator::kRemainder:
      return mpz_tdiv_r;
    case BinaryOperator::kBitAnd:
      return mpz_and;
    case BinaryOperator::kBitOr:
      return mpz_ior;
    default:
      return mpz_xor;
  }
}

// `right` is a GmpOperand or a count.
template <typename Function, typename Right>
Result<BigInt*> ApplyByGmp(Isolate& vm, Function function, const BigInt* left, const Right& right) {
  GmpResult& result = vm.extension<GmpResult>();
  function(result, GmpOperand(left), right);
  return result.ToBigInt();
}

// Any larger magnitude has the same effect as a shift count or an exponent.
uint64_t ClampedMagnitude(const BigInt* integer) {
  constexpr uint64_t kBeyondAnySize = BigInt::kMaxBits + 1;
  if (integer->digit_count > 1) return kBeyondAnySize;
  return std::min(ShortMagnitude(integer), kBeyondAnySize);
}

Result<BigInt*> ShiftBigInt(Isolate& vm, const BigInt* value, uint64_t count, bool leftwards) {
  if (value->digit_count > 1 || count >= 64) {
    return ApplyByGmp(vm, leftwards ? mpz_mul_2exp : mpz_fdiv_q_2exp, value, count);
  }
  return FromInt128(vm, leftwards ? ShortValue(value) << count : ShortValue(value) >> count);
}

Result<BigInt*> RaiseBigInt(Isolate& vm, BigInt* base, const BigInt* exponent) {
  if (exponent->negative)
    return ThrowError(vm, ErrorType::kRangeError, {"Exponent must be non-negative"});
  if (exponent->IsZero()) return BigInt::FromInt64(vm, 1);
  if (base->BitLength() <= 1) {
    const bool even = exponent->digits().front() % 2 == 0;
    return base->negative && even ? BigInt::FromInt64(vm, 1) : base;
  }
  const uint64_t count = ClampedMagnitude(exponent);
  if ((base->BitLength() - 1) * count > BigInt::kMaxBits) return ThrowBigIntTooBig(vm);
  TRY(CheckStackForGmp(vm, base->BitLength() * count / 64));
  return ApplyByGmp(vm, mpz_pow_ui, base, count);
}

}  // namespace

Result<BigInt*> BigInt::Apply(Isolate& vm, BinaryOperator op, BigInt* left, BigInt* right) {
  switch (op) {
    case BinaryOperator::kShiftLeft:
    case BinaryOperator::kShiftRight:
      return ShiftBigInt(vm, left, ClampedMagnitude(right),
                         (op == BinaryOperator::kShiftLeft) != right->negative);
    case BinaryOperator::kShiftRightUnsigned:
      return ThrowError(vm, ErrorType::kTypeError,
                        {"BigInts have no unsigned right shift, use >> instead"});
    case BinaryOperator::kExponent:
      return RaiseBigInt(vm, left, right);
    case BinaryOperator::kDivide:
    case BinaryOperator::kRemainder:
      if (right->IsZero()) return ThrowError(vm, ErrorType::kRangeError, {"Division by zero"});
      break;
    default:
      break;
  }
  if (left->digit_count <= 1 && right->digit_count <= 1) return ApplyToShort(vm, op, left, right);
  // What hashes and modular arithmetic do with a product.
  if (left->digit_count == 2 && right->digit_count == 1) {
    if (op == BinaryOperator::kRemainder) {
      return FromMagnitude(vm, WideMagnitude(left) % right->digits().front(), left->negative);
    }
    if (op == BinaryOperator::kBitAnd && !right->negative) {
      return FromUint64(vm, left->ToUint64() & right->digits().front());
    }
  }
  if (op == BinaryOperator::kMultiply || op == BinaryOperator::kDivide ||
      op == BinaryOperator::kRemainder) {
    TRY(CheckStackForGmp(vm, std::max(left->digit_count, right->digit_count)));
  } else if (IsShortSummand(left) && IsShortSummand(right)) {
    return ApplyToShort(vm, op, left, right);
  }
  return ApplyByGmp(vm, GmpFunctionFor(op), left, GmpOperand(right));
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
  const bool below_zero = is_signed && mpz_tstbit(GmpOperand(this), bits - 1) != 0;
  return ApplyByGmp(vm, below_zero ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp, this, bits);
}

}  // namespace tickvm::js
