// Bytecodes that compute numbers. kFastCase is all in int32s; kNumberCase takes any numbers.

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kLeftSide{1}, kRightSide{2}, kOnlySide{1};

bool IsBitwise(BinaryOperator op) { return op >= BinaryOperator::kBitAnd; }

bool IsSum(BinaryOperator op) {
  return op == BinaryOperator::kAdd || op == BinaryOperator::kSubtract;
}

// For all but division and remainder.
IntOp IntOpFor(BinaryOperator op) {
  // clang-format off
  switch (op) {
    case BinaryOperator::kAdd: return IntOp::kAdd;
    case BinaryOperator::kSubtract: return IntOp::kSubtract;
    case BinaryOperator::kMultiply: return IntOp::kMultiply;
    case BinaryOperator::kBitAnd: return IntOp::kAnd;
    case BinaryOperator::kBitOr: return IntOp::kOr;
    case BinaryOperator::kBitXor: return IntOp::kXor;
    case BinaryOperator::kShiftLeft: return IntOp::kShiftLeft;
    case BinaryOperator::kShiftRight: return IntOp::kShiftRight;
    default: return IntOp::kShiftRightUnsigned;
  }
  // clang-format on
}

bool HasExactReciprocal(Value divisor) {
  int exponent = 0;
  return divisor.IsNumber() && std::frexp(divisor.AsNumber(), &exponent) == 0.5 && exponent > 0;
}

// For all but the remainder.
DoubleOp DoubleOpFor(BinaryOperator op) {
  if (op == BinaryOperator::kAdd) return DoubleOp::kAdd;
  if (op == BinaryOperator::kSubtract) return DoubleOp::kSubtract;
  return op == BinaryOperator::kMultiply ? DoubleOp::kMultiply : DoubleOp::kDivide;
}

}  // namespace

void Emitter::Arithmetic(BinaryOperator op, Routine slow) {
  if (TryFolding(op)) return Done();
  if (!Is(kLeftSide, Types::kDouble) && !Is(kRightSide, Types::kDouble) && Try(kFastCase)) {
    Int32Arithmetic(op);
    Done();
  }
  if (Try(kNumberCase, kFastCase)) {
    if (IsBitwise(op)) {
      const Source left = Truncated(kLeftSide, kResult);
      Bitwise(op, left, Truncated(kRightSide, kIndex));
    } else if (!IsSum(op) || !TryWideSum(op)) {
      DoubleArithmetic(op);
    }
    Done();
  }
  if (opcode_ == Opcode::kAdd && TryUnlessJit()) Concatenate();
  if (TryLast()) FinishSlowly(slow);
}

// Inlining leaves sums of constants, such as the `32 - n` of a rotation.
bool Emitter::TryFolding(BinaryOperator op) {
  const std::optional<Value> left = ConstantOf(kLeftSide), right = ConstantOf(kRightSide);
  if (!IsSum(op) || !left || !right || !left->IsInt32() || !right->IsInt32()) return false;
  const int64_t sign = op == BinaryOperator::kAdd ? 1 : -1;
  SetConstant(Value::Integer(left->AsInt32() + sign * right->AsInt32()));
  return true;
}

void Emitter::Int32Arithmetic(BinaryOperator op) {
  const Source left = Int32OrConstant(kLeftSide);
  const Source right = Int32OrConstant(kRightSide);
  if (IsBitwise(op)) return Bitwise(op, left, right);
  if (IsSum(op)) return Int32Sum(op, left, right);
  if (op != BinaryOperator::kMultiply) return Int32Division(op, left, right);

  const Reg product = operands_.ResultRegister({}).low32();
  a_.ComputeOrJump(IntOp::kMultiply, product, left, right, Miss());
  if (!left.IsPositiveConstant() && !right.IsPositiveConstant()) {
    // Zero times a negative number is negative zero.
    const CodeLabel exact = a_.NewLabel();
    a_.JumpIf(Equal(product, 0), a_.Defer([=, this, miss = Miss()] {
      a_.Or(kIndex32, left, right);
      a_.JumpIf(Less(kIndex32, 0), miss);
      a_.Jump(exact);
    }));
    a_.Bind(exact);
  }
  SetInt32(product);
}

// Also for an increment. If it is done in an operand's register, an overflow undoes it.
void Emitter::Int32Sum(BinaryOperator op, Source left, Source right) {
  const bool adds = op == BinaryOperator::kAdd;
  const Reg sum = (left == right                 ? operands_.ResultRegister({})
                   : adds && right.is_register() ? operands_.ResultRegister({kLeftSide, kRightSide})
                                                 : operands_.ResultRegister({kLeftSide}))
                      .low32();
  if (right.Is(sum)) std::swap(left, right);
  CodeLabel overflow = Miss();
  if (left.Is(sum)) {
    overflow = a_.Defer([=, this] {
      a_.Compute(adds ? IntOp::kSubtract : IntOp::kAdd, sum, sum, right);
      // The exit takes it either boxed or not.
      a_.Or(sum.whole(), sum.whole(), kNumberTag);
      a_.Jump(overflow);
    });
  }
  a_.ComputeOrJump(IntOpFor(op), sum, left, right, overflow);
  SetInt32(sum);
}

// Sums of int32s that have overflowed, as in hashes, are exact in 64 bits and mostly get truncated.
bool Emitter::TryWideSum(BinaryOperator op) {
  constexpr int kMostBits = 52;
  const auto bits_of = [this](OperandIndex side) -> int {
    if (operands_.KeptInteger(side)) return operands_.FactsOf(side).integer_bits;
    const bool has_been_int32 =
        (feedback().doubles >> IndexOf(side) & 1) == 0 && Overlap(TypesOf(side), Types::kInt32);
    return Is(side, Types::kInt32) || has_been_int32 ? 31 : kMostBits;
  };
  const int bits = std::max(bits_of(kLeftSide), bits_of(kRightSide)) + 1;
  if (!feedback().speculates || bits > kMostBits) return false;

  const auto read = [this](OperandIndex side) -> Source {
    const std::optional<Reg> integer = operands_.KeptInteger(side);
    return integer ? *integer : Int32OrConstant(side);
  };
  const auto widen = [this](const Source& side, Reg temporary) -> Source {
    if (side.is_constant() || side.width() == Width::k64) return side;
    a_.SignExtend(temporary, side);
    return temporary;
  };
  const Source left = read(kLeftSide);
  const Source right = read(kRightSide);
  const Source wide_right = widen(right, kIndex);
  const Reg sum = operands_.ResultRegister({kLeftSide});
  a_.Compute(IntOpFor(op), sum, widen(left, sum), wide_right);
  SetInteger(sum, bits);
  return true;
}

void Emitter::Int32Division(BinaryOperator op, const Source& left, const Source& right) {
  const CodeLabel miss = Miss();
  a_.Move(kResult32, left);
  a_.Move(kIndex32, right);
  if (!right.IsPositiveConstant()) a_.JumpIf(LessOrEqual(kIndex32, 0), miss);
  if (op == BinaryOperator::kDivide) {
    a_.Divide32();
    a_.JumpIf(NotEqual(kExtra32, 0), miss);
    return SetInt32(kResult);
  }
  // The remainder has the dividend's sign, even if it is zero.
  const CodeLabel divided = a_.NewLabel();
  a_.JumpIf(Less(kResult32, 0), a_.Defer([=, this] {
    a_.Divide32();
    a_.JumpIf(Equal(kExtra32, 0), miss);
    a_.Jump(divided);
  }));
  if (right.IsPositiveConstant() && std::has_single_bit<uint64_t>(right.value())) {
    a_.And(kExtra32, kResult, right.value() - 1);
  } else {
    a_.Divide32();
  }
  a_.Bind(divided);
  SetInt32(kExtra);
}

void Emitter::DoubleArithmetic(BinaryOperator op) {
  const DoubleReg left = Double(kLeftSide);
  if (const std::optional<Value> divisor = ConstantOf(kRightSide);
      op == BinaryOperator::kDivide && divisor && HasExactReciprocal(*divisor)) {
    const DoubleReg quotient = operands_.ResultDouble({kLeftSide});
    a_.LoadDouble(kDoubleExtra, 1 / divisor->AsNumber(), kResult);
    a_.Compute(DoubleOp::kMultiply, quotient, left, kDoubleExtra);
    return SetDouble(quotient);
  }
  const DoubleReg right = Double(kRightSide);
  if (IsSum(op)) {
    cases_.NoteIfDouble(kLeftSide);
    cases_.NoteIfDouble(kRightSide);
  }
  if (op == BinaryOperator::kRemainder) {
    a_.Move(kDoubleResult, left);
    a_.Move(kDoubleExtra, right);
    CallLeaf(Routine::kDoubleRemainder);
    return SetDouble(kDoubleResult);
  }
  const bool commutes = op == BinaryOperator::kAdd || op == BinaryOperator::kMultiply;
  const DoubleReg result = commutes ? operands_.ResultDouble({kLeftSide, kRightSide})
                                    : operands_.ResultDouble({kLeftSide});
  const bool is_swapped = result == right;
  a_.Compute(DoubleOpFor(op), result, is_swapped ? right : left, is_swapped ? left : right);
  SetDouble(result);
}

void Emitter::Bitwise(BinaryOperator op, const Source& left, const Source& right) {
  const bool is_shift = op >= BinaryOperator::kShiftLeft;
  const Source amount = is_shift && right.is_constant() ? right.value() & 31 : right;
  const bool changes_no_bit = amount.IsConstant(0) && op != BinaryOperator::kBitAnd;
  // Unless it is known to shift the top bit out, the result may be too large for an int32.
  const bool is_unsigned =
      op == BinaryOperator::kShiftRightUnsigned && !amount.IsPositiveConstant();
  if (changes_no_bit && !is_unsigned && Is(kLeftSide, Types::kInt32))
    return CopyToResult(kLeftSide);

  const bool may_miss = is_unsigned && !feedback().Saw(kWideInteger);
  const Reg result = (may_miss   ? kResult
                      : is_shift ? operands_.ResultRegister({kLeftSide})
                                 : operands_.ResultRegister({kLeftSide, kRightSide}))
                         .low32();
  if (!changes_no_bit) {
    a_.Compute(IntOpFor(op), result, left, amount);
  } else if (left.is_constant()) {
    a_.Move(result, left);
  } else {
    a_.ZeroExtend(result, left);
  }
  is_unsigned ? SetUint32(result) : SetInt32(result);
}

void Emitter::Unary(UnaryOperator op, Routine slow) {
  const int step = op == UnaryOperator::kIncrement ? 1 : -1;
  if (!Is(kOnlySide, Types::kDouble) && Try(kFastCase)) {
    const Source number = Int32OrConstant(kOnlySide);
    if (op == UnaryOperator::kBitNot) {
      const Reg result = operands_.ResultRegister({kOnlySide}).low32();
      a_.Xor(result, number, -1);
      SetInt32(result);
    } else if (op == UnaryOperator::kNegate) {
      // Neither zero nor the least int32 has an int32 for its negation.
      a_.Move(kResult32, number);
      a_.JumpIf(NoBits(kResult32, INT32_MAX), Miss());
      a_.Negate(kResult32, kResult);
      SetInt32(kResult);
    } else {
      Int32Sum(BinaryOperator::kAdd, number, step);
    }
    Done();
  }
  if (Try(kNumberCase, kFastCase)) {
    if (op == UnaryOperator::kBitNot) {
      LoadTruncated(kResult, kOnlySide);
      a_.Xor(kResult32, kResult, -1);
      SetInt32(kResult);
    } else if (op == UnaryOperator::kNegate) {
      a_.Apply(DoubleFunction::kNegate, kDoubleResult, Double(kOnlySide));
      SetDouble(kDoubleResult);
    } else {
      const DoubleReg number = Double(kOnlySide);
      a_.LoadDouble(kDoubleResult, step, kResult);
      a_.Compute(DoubleOp::kAdd, kDoubleResult, kDoubleResult, number);
      SetDouble(kDoubleResult);
    }
    Done();
  }
  if (TryLast()) FinishSlowly(slow);
}

void Emitter::ToNumber(Routine slow) {
  if (!Is(kOnlySide, Types::kDouble) && Try(kFastCase)) {
    Int32OrConstant(kOnlySide);
    CopyToResult(kOnlySide);
    Done();
  }
  if (Try(kNumberCase, kFastCase)) {
    if (!Is(kOnlySide, Types::kNumber)) {
      const Reg value = Boxed(kOnlySide);
      a_.JumpIf(Not(HoldsNumber(value)), Miss());
      Learn(kOnlySide, Types::kNumber);
    }
    CopyToResult(kOnlySide);
    Done();
  }
  if (TryLast()) FinishSlowly(slow);
}

}  // namespace tickvm::js
