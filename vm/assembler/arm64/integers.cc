// Integer moves and arithmetic in arm64.

#include <array>
#include <bit>

#include "vm/assembler/output.h"

namespace tickvm::js {
namespace {

asmjit::InstId InstructionFor(IntOp op) {
  using enum a64::Inst::Id;
  constexpr std::array kIds{kIdAdd, kIdSub, kIdMul, kIdAnd, kIdOrr, kIdEor, kIdLsl, kIdAsr, kIdLsr};
  return kIds[static_cast<size_t>(op)];
}

}  // namespace

std::optional<std::string_view> MissingCpuFeature() { return std::nullopt; }

void Assembler::Move(Reg to, const Source& from) {
  if (!from.is_register()) {
    out_->machine.InRegister(from, to);
  } else if (!from.Is(to)) {
    out_->machine.a.mov(Machine::Of(to), Machine::Of(from.reg().As(to.width)));
  }
}

void Assembler::ZeroExtend(Reg to, const Source& from) {
  if (from.is_memory() || from.width() == Width::k64) return Move(to.whole(), from);
  const asmjit::InstId id = from.width() == Width::k8    ? a64::Inst::kIdUxtb
                            : from.width() == Width::k16 ? a64::Inst::kIdUxth
                                                         : a64::Inst::kIdMov;
  out_->machine.a.emit(id, Machine::Of(to.low32()), Machine::Of(from.reg()));
}

void Assembler::SignExtend(Reg to, const Source& from) {
  constexpr std::array kLoads{a64::Inst::kIdLdrsb, a64::Inst::kIdLdrsh, a64::Inst::kIdLdrsw};
  constexpr std::array kMoves{a64::Inst::kIdSxtb, a64::Inst::kIdSxth, a64::Inst::kIdSxtw};
  Machine& machine = out_->machine;
  const auto size = static_cast<size_t>(from.width());
  if (from.is_memory()) {
    machine.a.emit(kLoads[size], Machine::Of(to), machine.Address(from.memory()));
  } else {
    machine.a.emit(kMoves[size], Machine::Of(to), Machine::Of(from.reg()));
  }
}

void Assembler::Store(const Memory& to, const Source& from) {
  Machine& machine = out_->machine;
  const Reg value = machine.InRegisterOrZero(
      from, to.width == Width::k64 ? Machine::kRight : Machine::kRight.low32());
  machine.Store(machine.Address(to), value, to.width);
}

void Assembler::MoveIf(const Condition& condition, Reg to, const Source& from) {
  Machine& machine = out_->machine;
  const asmjit::arm::CondCode code = machine.Evaluate(condition);
  const Reg value = machine.InRegister(from, Machine::kRight.As(to.width));
  machine.a.csel(Machine::Of(to), Machine::Of(value), Machine::Of(to), code);
}

void Assembler::LoadAddress(Reg to, const Memory& memory) {
  Machine& machine = out_->machine;
  if (!memory.index) return machine.AddConstant(to, memory.base, memory.offset);
  if (memory.offset == 0) return machine.AddShifted(to, memory.base, *memory.index, memory.shift);
  // In case `to` is the stack pointer, which must never be misaligned.
  machine.AddShifted(Machine::kAddress, memory.base, *memory.index, memory.shift);
  machine.AddConstant(to, Machine::kAddress, memory.offset);
}

void Assembler::LoadAddress(Reg to, CodeLabel label) {
  out_->machine.a.adr(Machine::Of(to), Machine::Of(label));
}

void Assembler::Compute(IntOp op, Reg to, const Source& left, const Source& right) {
  Machine& machine = out_->machine;
  const Reg first = machine.InRegister(left, Machine::kLeft.As(to.width));
  if (right.is_constant()) {
    const int64_t constant = right.value();
    if (op <= IntOp::kSubtract) {
      return machine.AddConstant(to, first, op == IntOp::kAdd ? constant : -constant);
    }
    if (op == IntOp::kMultiply && constant > 0 && std::has_single_bit<uint64_t>(constant)) {
      return ShiftLeft(to, first, std::countr_zero<uint64_t>(constant));
    }
    if (op >= IntOp::kShiftLeft ||
        (op != IntOp::kMultiply && Machine::IsBitPattern(constant, to.width))) {
      machine.a.emit(InstructionFor(op), Machine::Of(to), Machine::Of(first),
                     asmjit::Imm(to.width == Width::k64 ? constant : constant & UINT32_MAX));
      return;
    }
  }
  const Reg second = machine.InRegister(right, Machine::kRight.As(to.width));
  if (op == IntOp::kAdd) return machine.AddShifted(to, first, second, 0);
  if (op == IntOp::kSubtract && (to.IsSame(kStack) || first.IsSame(kStack))) {
    machine.a.sub(Machine::Of(to), Machine::Of(first), Machine::Of(second), asmjit::arm::uxtx(0));
  } else {
    machine.a.emit(InstructionFor(op), Machine::Of(to), Machine::Of(first), Machine::Of(second));
  }
}

void Assembler::Negate(Reg to, Reg from) {
  out_->machine.a.neg(Machine::Of(to), Machine::Of(from.As(to.width)));
}

void Assembler::ComputeOrJump(IntOp op, Reg to, const Source& left, const Source& right,
                              CodeLabel overflow) {
  Machine& machine = out_->machine;
  a64::Assembler& a = machine.a;
  const a64::Gp result = Machine::Of(to.low32());
  const a64::Gp first = Machine::Of(machine.InRegister(left, Machine::kLeft.low32()));
  if (op != IntOp::kMultiply && right.is_constant() && Machine::FitsArithmetic(right.value())) {
    const int64_t added = op == IntOp::kAdd ? right.value() : -right.value();
    added < 0 ? a.subs(result, first, -added) : a.adds(result, first, added);
    a.b_vs(Machine::Of(overflow));
    return;
  }
  const a64::Gp second = Machine::Of(machine.InRegister(right, Machine::kRight.low32()));
  if (op == IntOp::kMultiply) {
    const a64::Gp product = Machine::Of(Machine::kLeft);
    a.smull(product, first, second);
    a.mov(result, product.w());
    a.sxtw(Machine::Of(Machine::kRight), result);
    a.cmp(product, Machine::Of(Machine::kRight));
    a.b_ne(Machine::Of(overflow));
  } else {
    op == IntOp::kAdd ? a.adds(result, first, second) : a.subs(result, first, second);
    a.b_vs(Machine::Of(overflow));
  }
}

void Assembler::Update(IntOp op, const Memory& memory, int32_t constant) {
  const Reg value = memory.width == Width::k64 ? Machine::kLeft : Machine::kLeft.low32();
  Compute(op, value, memory, constant);
  Store(memory, value);
}

void Assembler::Divide32() {
  a64::Assembler& a = out_->machine.a;
  const a64::Gp quotient = Machine::Of(Machine::kLeft.low32());
  const a64::Gp dividend = Machine::Of(kResult.low32());
  const a64::Gp divisor = Machine::Of(kIndex.low32());
  a.sdiv(quotient, dividend, divisor);
  a.msub(Machine::Of(kExtra.low32()), quotient, divisor, dividend);
  a.mov(dividend, quotient);
}

void Assembler::CountLeadingZeros32(Reg to, Reg from) {
  out_->machine.a.clz(Machine::Of(to.low32()), Machine::Of(from.low32()));
}

void Assembler::CountTrailingZeros(Reg to, Reg from) {
  out_->machine.a.rbit(Machine::Of(to), Machine::Of(from.As(to.width)));
  out_->machine.a.clz(Machine::Of(to), Machine::Of(to));
}

}  // namespace tickvm::js
