// Integer moves and arithmetic in x86-64.

#include <array>

#include "vm/assembler/output.h"
#include "vm/base/check.h"

namespace tickvm::js {
namespace {

asmjit::InstId InstructionFor(IntOp op) {
  using enum x86::Inst::Id;
  constexpr std::array kIds{kIdAdd, kIdSub, kIdImul, kIdAnd, kIdOr, kIdXor, kIdShl, kIdSar, kIdShr};
  return kIds[static_cast<size_t>(op)];
}

bool IsCommutative(IntOp op) { return op != IntOp::kSubtract && op < IntOp::kShiftLeft; }

}  // namespace

std::optional<std::string_view> MissingCpuFeature() {
  if (!__builtin_cpu_supports("sse4.1")) return "SSE4.1";
  if (!__builtin_cpu_supports("popcnt")) return "POPCNT";
  return std::nullopt;
}

void Assembler::Move(Reg to, const Source& from) {
  x86::Assembler& a = out_->machine.a;
  if (from.is_memory()) {
    ZeroExtend(to, from);
  } else if (from.IsConstant(0)) {
    a.xor_(Machine::Of(to.low32()), Machine::Of(to.low32()));
  } else if (!from.Is(to)) {
    a.emit(x86::Inst::kIdMov, Machine::Of(to), Machine::Of(from, to.width));
  }
}

void Assembler::ZeroExtend(Reg to, const Source& from) {
  out_->machine.a.emit(from.width() < Width::k32 ? x86::Inst::kIdMovzx : x86::Inst::kIdMov,
                       Machine::Of(from.width() == Width::k64 ? to.whole() : to.low32()),
                       Machine::Of(from, from.width()));
}

void Assembler::SignExtend(Reg to, const Source& from) {
  out_->machine.a.emit(from.width() == Width::k32 ? x86::Inst::kIdMovsxd : x86::Inst::kIdMovsx,
                       Machine::Of(to), Machine::Of(from, from.width()));
}

void Assembler::Store(const Memory& to, const Source& from) {
  out_->machine.a.emit(x86::Inst::kIdMov, Machine::Of(to), Machine::Of(from, to.width));
}

void Assembler::MoveIf(const Condition& condition, Reg to, const Source& from) {
  const x86::CondCode code = out_->machine.Evaluate(condition);
  out_->machine.a.emit(x86::Inst::cmovccFromCond(code), Machine::Of(to),
                       Machine::Of(from, to.width));
}

void Assembler::LoadAddress(Reg to, const Memory& memory) {
  out_->machine.a.lea(Machine::Of(to), Machine::Of(memory, 0));
}

void Assembler::LoadAddress(Reg to, CodeLabel label) {
  out_->machine.a.lea(Machine::Of(to), x86::ptr(Machine::Of(label)));
}

void Assembler::Compute(IntOp op, Reg to, const Source& left, const Source& right) {
  Machine& machine = out_->machine;
  if (!left.Is(to)) {
    if (right.Is(to)) {
      VM_CHECK(IsCommutative(op));
      return Compute(op, to, right, left);
    }
    // These have forms that need no move first.
    if (op == IntOp::kAdd && left.is_register() && !right.is_memory()) {
      return LoadAddress(to, At(left.reg()).Indexed(right, 0));
    }
    if (op == IntOp::kSubtract && left.is_register() && right.is_constant() &&
        right.value() != INT32_MIN) {
      return LoadAddress(to, At(left.reg(), static_cast<int32_t>(-right.value())));
    }
    if (op == IntOp::kMultiply && !left.is_constant() && right.is_constant()) {
      machine.a.emit(x86::Inst::kIdImul, Machine::Of(to), Machine::Of(left, to.width),
                     asmjit::Imm(right.value()));
      return;
    }
    Move(to, left);
  }
  if (op >= IntOp::kShiftLeft && !right.is_constant()) {
    VM_CHECK(!to.IsSame(kIndex));
    Move(kIndex.low32(), right);
    machine.a.emit(InstructionFor(op), Machine::Of(to), x86::cl);
    return;
  }
  machine.a.emit(InstructionFor(op), Machine::Of(to), Machine::Of(right, to.width));
  if (op != IntOp::kMultiply && !right.IsConstant(0)) machine.NoteFlagsOf(to);
}

void Assembler::Negate(Reg to, Reg from) {
  Move(to, from);
  out_->machine.a.neg(Machine::Of(to));
}

void Assembler::ComputeOrJump(IntOp op, Reg to, const Source& left, const Source& right,
                              CodeLabel overflow) {
  VM_CHECK(left.Is(to) || !right.Is(to));
  Move(to.low32(), left);
  Compute(op, to.low32(), to, right);
  out_->machine.JumpIf(x86::CondCode::kO, overflow);
}

void Assembler::Update(IntOp op, const Memory& memory, int32_t constant) {
  out_->machine.a.emit(InstructionFor(op), Machine::Of(memory), asmjit::Imm(constant));
  out_->machine.NoteFlagsOf(memory);
}

void Assembler::Divide32() {
  out_->machine.a.cdq();
  out_->machine.a.idiv(Machine::Of(kIndex.low32()));
}

void Assembler::CountLeadingZeros32(Reg to, Reg from) {
  // A bit is put below the others, so that zero needs no test.
  LoadAddress(to.whole(), At(from, 1).Indexed(from, 0));
  out_->machine.a.bsr(Machine::Of(to.whole()), Machine::Of(to.whole()));
  Negate(to.low32(), to);
  Add(to.low32(), to, 32);
}

void Assembler::CountTrailingZeros(Reg to, Reg from) {
  out_->machine.a.bsf(Machine::Of(to), Machine::Of(from.As(to.width)));
}

}  // namespace tickvm::js
