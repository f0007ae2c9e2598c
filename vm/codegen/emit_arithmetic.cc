// Bytecodes that compute numbers. kFastCase is all in int32s; kNumberCase takes any numbers.

#include <bit>

#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kLeftSide{1}, kRightSide{2}, kOnlySide{1};

bool IsBitwise(BinaryOperator op) { return op >= BinaryOperator::kBitAnd; }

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

// For all but the remainder.
DoubleOp DoubleOpFor(BinaryOperator op) {
  if (op == BinaryOperator::kAdd) return DoubleOp::kAdd;
  if (op == BinaryOperator::kSubtract) return DoubleOp::kSubtract;
  return op == BinaryOperator::kMultiply ? DoubleOp::kMultiply : DoubleOp::kDivide;
}

}  // namespace

void Emitter::Arithmetic(BinaryOperator op, Routine slow) {
  if (!Is(kLeftSide, Types::kDouble) && !Is(kRightSide, Types::kDouble) && Try(kFastCase)) {
    Int32Arithmetic(op);
    Done();
  }
  if (Try(kNumberCase, kFastCase)) {
    if (IsBitwise(op)) {
      LoadTruncated(kResult, kLeftSide);
      const bool is_constant =
          Is(kRightSide, Types::kInt32) && operands_.FactsOf(kRightSide).constant;
      if (!is_constant) LoadTruncated(kIndex, kRightSide);
      Bitwise(op, kResult32, is_constant ? Int32OrConstant(kRightSide) : kIndex32);
    } else {
      DoubleArithmetic(op);
    }
    Done();
  }
  if (opcode_ == Opcode::kAdd && TryUnlessJit()) Concatenate();
  if (TryLast()) FinishSlowly(slow);
}

void Emitter::Int32Arithmetic(BinaryOperator op) {
  const Source left = Int32OrConstant(kLeftSide);
  const Source right = Int32OrConstant(kRightSide);
  if (IsBitwise(op)) return Bitwise(op, left, right);
  if (op == BinaryOperator::kDivide || op == BinaryOperator::kRemainder) {
    return Int32Division(op, left, right);
  }
  a_.ComputeOrJump(IntOpFor(op), kResult32, left, right, Miss());
  if (op == BinaryOperator::kMultiply && !left.IsPositiveConstant() &&
      !right.IsPositiveConstant()) {
    // Zero times a negative number is negative zero.
    const CodeLabel exact = a_.NewLabel();
    a_.JumpIf(Equal(kResult32, 0), a_.Defer([=, this, miss = Miss()] {
      a_.Or(kIndex32, left, right);
      a_.JumpIf(Less(kIndex32, 0), miss);
      a_.Jump(exact);
    }));
    a_.Bind(exact);
  }
  SetInt32(kResult);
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
  const DoubleReg right = Double(kRightSide);
  if (op == BinaryOperator::kRemainder) {
    a_.Move(kDoubleResult, left);
    a_.Move(kDoubleExtra, right);
    CallLeaf(Routine::kDoubleRemainder);
  } else {
    a_.Compute(DoubleOpFor(op), kDoubleResult, left, right);
  }
  SetDouble(kDoubleResult);
}

void Emitter::Bitwise(BinaryOperator op, const Source& left, const Source& right) {
  const bool is_shift = op >= BinaryOperator::kShiftLeft;
  const Source amount = is_shift && right.is_constant() ? right.value() & 31 : right;
  if (amount.IsConstant(0) && op != BinaryOperator::kBitAnd) {
    a_.Move(kResult32, left);
  } else {
    a_.Compute(IntOpFor(op), kResult32, left, amount);
  }
  // Unless it is known to shift the top bit out, the result may be too large for an int32.
  if (op == BinaryOperator::kShiftRightUnsigned && !amount.IsPositiveConstant()) {
    return SetUint32(kResult);
  }
  SetInt32(kResult);
}

void Emitter::Unary(UnaryOperator op, Routine slow) {
  const int step = op == UnaryOperator::kIncrement ? 1 : -1;
  if (!Is(kOnlySide, Types::kDouble) && Try(kFastCase)) {
    const Source number = Int32OrConstant(kOnlySide);
    if (op == UnaryOperator::kBitNot) {
      a_.Xor(kResult32, number, -1);
    } else if (op == UnaryOperator::kNegate) {
      // Neither zero nor the least int32 has an int32 for its negation.
      a_.Move(kResult32, number);
      a_.JumpIf(NoBits(kResult32, INT32_MAX), Miss());
      a_.Negate(kResult32, kResult);
    } else {
      a_.ComputeOrJump(IntOp::kAdd, kResult32, number, step, Miss());
    }
    SetInt32(kResult);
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
