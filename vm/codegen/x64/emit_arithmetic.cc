// Bytecodes that compute numbers. kFastCase is all in int32s; kNumberCase takes any numbers.

#include <bit>

#include "vm/codegen/x64/emitter.h"
#include "vm/runtime/leaf_functions.h"

namespace tickvm::js {
namespace {

namespace Inst = asmjit::x86::Inst;

bool IsBitwise(BinaryOperator op) { return op >= BinaryOperator::kBitAnd; }

asmjit::Operand Int32Source(const Quantity& quantity) {
  if (quantity.constant) return asmjit::Imm(*quantity.constant);
  return quantity.reg.r32();
}

}  // namespace

void Emitter::Arithmetic(BinaryOperator op, NativeFunction slow) {
  if (!Is(1, Types::kDouble) && !Is(2, Types::kDouble) && tier_.Try(kFastCase)) {
    Int32Arithmetic(op);
    tier_.Done();
  }
  if (tier_.Try(kNumberCase, kFastCase)) {
    if (IsBitwise(op)) {
      LoadTruncated(eax, 1);
      const bool is_constant = Is(2, Types::kInt32) && tier_.ConstantOf(2);
      if (!is_constant) LoadTruncated(ecx, 2);
      Bitwise(op, is_constant ? Int32OrConstant(2) : ecx);
    } else {
      DoubleArithmetic(op);
    }
    tier_.Done();
  }
  if (opcode_ == Opcode::kAdd && !tier_.speculates() && tier_.Try(kSlowCase)) Concatenate();
  if (tier_.TrySlow()) FinishSlowly(slow);
}

void Emitter::Int32Arithmetic(BinaryOperator op) {
  const Quantity left = Int32OrConstant(1);
  const Quantity right = Int32OrConstant(2);
  a_.Load(eax, left);
  if (IsBitwise(op)) return Bitwise(op, right);
  if (op == BinaryOperator::kDivide || op == BinaryOperator::kRemainder) {
    return Int32Division(op, eax, right);
  }
  if (op == BinaryOperator::kMultiply) {
    a_.emit(Inst::kIdImul, eax, Int32Source(right));
  } else {
    a_.emit(op == BinaryOperator::kAdd ? Inst::kIdAdd : Inst::kIdSub, eax, Int32Source(right));
  }
  a_.jo(tier_.Miss());
  if (op == BinaryOperator::kMultiply && left.constant <= 0 && right.constant <= 0) {
    // Zero times a negative number is negative zero.
    const CodeLabel exact = a_.newLabel();
    a_.test(eax, eax);
    a_.jz(a_.Defer([=, this, miss = tier_.Miss()] {
      a_.Load(ecx, left);
      a_.emit(Inst::kIdOr, ecx, Int32Source(right));
      a_.js(miss);
      a_.jmp(exact);
    }));
    a_.bind(exact);
  }
  tier_.SetInt32(eax);
}

void Emitter::Int32Division(BinaryOperator op, const Gp& left, const Quantity& right) {
  const bool remainder = op == BinaryOperator::kRemainder;
  const CodeLabel miss = tier_.Miss();
  const CodeLabel divided = a_.newLabel();
  a_.Load(ecx, right);
  if (right.constant <= 0) {
    a_.test(ecx, ecx);
    a_.jle(miss);
  }
  if (remainder) {
    // The remainder has the dividend's sign, even if it is zero.
    a_.test(left, left);
    a_.js(a_.Defer([=, this] {
      a_.cdq();
      a_.idiv(ecx);
      a_.test(edx, edx);
      a_.jz(miss);
      a_.jmp(divided);
    }));
  }
  if (remainder && right.constant > 0 && std::has_single_bit<uint32_t>(*right.constant)) {
    a_.mov(edx, left);
    a_.and_(edx, *right.constant - 1);
  } else {
    a_.cdq();
    a_.idiv(ecx);
  }
  a_.bind(divided);
  if (!remainder) {
    a_.test(edx, edx);
    a_.jnz(miss);
  }
  tier_.SetInt32(remainder ? edx : eax);
}

void Emitter::DoubleArithmetic(BinaryOperator op) {
  const Xmm left = Double(1);
  const Xmm right = Double(2);
  a_.movaps(xmm0, left);
  if (op == BinaryOperator::kAdd) {
    a_.addsd(xmm0, right);
  } else if (op == BinaryOperator::kSubtract) {
    a_.subsd(xmm0, right);
  } else if (op == BinaryOperator::kMultiply) {
    a_.mulsd(xmm0, right);
  } else if (op == BinaryOperator::kDivide) {
    a_.divsd(xmm0, right);
  } else {
    a_.movaps(xmm1, right);
    CallLeaf(leaf::Remainder);
  }
  tier_.SetDouble(xmm0);
}

// The left side is in eax.
void Emitter::Bitwise(BinaryOperator op, const Quantity& right) {
  if (op < BinaryOperator::kShiftLeft) {
    const Inst::Id id = op == BinaryOperator::kBitAnd  ? Inst::kIdAnd
                        : op == BinaryOperator::kBitOr ? Inst::kIdOr
                                                       : Inst::kIdXor;
    if (id == Inst::kIdAnd || right.constant != 0) a_.emit(id, eax, Int32Source(right));
    return tier_.SetInt32(eax);
  }
  const Inst::Id id = op == BinaryOperator::kShiftLeft    ? Inst::kIdShl
                      : op == BinaryOperator::kShiftRight ? Inst::kIdSar
                                                          : Inst::kIdShr;
  const bool surely_shifts = right.constant && (*right.constant & 31) != 0;
  if (surely_shifts) {
    a_.emit(id, eax, *right.constant & 31);
  } else if (!right.constant) {
    a_.Load(ecx, right);
    a_.emit(id, eax, cl);
  }
  if (id == Inst::kIdShr && !surely_shifts) return SetUint32(eax);
  tier_.SetInt32(eax);
}

void Emitter::Unary(UnaryOperator op, NativeFunction slow) {
  const int step = op == UnaryOperator::kIncrement ? 1 : -1;
  if (!Is(1, Types::kDouble) && tier_.Try(kFastCase)) {
    a_.Load(eax, Int32OrConstant(1));
    if (op == UnaryOperator::kBitNot) {
      a_.not_(eax);
    } else if (op == UnaryOperator::kNegate) {
      // Neither zero nor the least int32 has an int32 for its negation.
      a_.test(eax, INT32_MAX);
      a_.jz(tier_.Miss());
      a_.neg(eax);
    } else {
      a_.add(eax, step);
      a_.jo(tier_.Miss());
    }
    tier_.SetInt32(eax);
    tier_.Done();
  }
  if (tier_.Try(kNumberCase, kFastCase)) {
    if (op == UnaryOperator::kBitNot) {
      LoadTruncated(eax, 1);
      a_.not_(eax);
      tier_.SetInt32(eax);
    } else {
      const bool negate = op == UnaryOperator::kNegate;
      const Xmm number = Double(1);
      a_.mov(rax, std::bit_cast<uint64_t>(negate ? -0.0 : step));
      a_.movq(xmm0, rax);
      a_.emit(negate ? Inst::kIdXorps : Inst::kIdAddsd, xmm0, number);
      tier_.SetDouble(xmm0);
    }
    tier_.Done();
  }
  if (tier_.TrySlow()) FinishSlowly(slow);
}

void Emitter::ToNumber(NativeFunction slow) {
  if (!Is(1, Types::kDouble) && tier_.Try(kFastCase)) {
    Int32OrConstant(1);
    tier_.CopyToResult(1);
    tier_.Done();
  }
  if (tier_.Try(kNumberCase, kFastCase)) {
    if (!Is(1, Types::kNumber)) {
      a_.test(tier_.Boxed(1), kNumberTag);
      a_.jz(tier_.Miss());
      tier_.Learn(1, Types::kNumber);
    }
    tier_.CopyToResult(1);
    tier_.Done();
  }
  if (tier_.TrySlow()) FinishSlowly(slow);
}

}  // namespace tickvm::js
