// Jumps, calls and the stack in x86-64.

#include <array>

#include "vm/assembler/output.h"

namespace tickvm::js {

x86::CondCode Machine::Evaluate(const Condition& condition) {
  using enum x86::CondCode;
  constexpr std::array kCodes{kE, kNE, kL, kGE, kLE, kG, kB, kAE, kBE, kA, kNZ, kZ};
  const auto& [left, test, right] = condition;
  const x86::CondCode code = kCodes[static_cast<size_t>(test)];
  if (test >= Test::kAnyBits) {
    const bool in_low_byte = left.is_register() && right.is_constant() && right.value() >= 0 &&
                             right.value() <= INT8_MAX;
    const Width width = in_low_byte ? Width::k8 : left.width();
    a.emit(x86::Inst::kIdTest, Of(left, width), Of(right, width));
    return code;
  }
  if (right.IsConstant(0) && test <= Test::kGreaterOrEqual && flags_of == left &&
      flags_set_at == a.offset()) {
    return test == Test::kLess ? kS : test == Test::kGreaterOrEqual ? kNS : code;
  }
  if (right.IsConstant(0) && left.is_register()) {
    a.test(Of(left.reg()), Of(left.reg()));
  } else {
    a.emit(x86::Inst::kIdCmp, Of(left, left.width()), Of(right, left.width()));
  }
  return code;
}

void Assembler::Jump(CodeLabel target) {
  if (target.is_near) out_->machine.a.short_();
  out_->machine.a.jmp(Machine::Of(target));
}

void Assembler::Jump(const Source& address) {
  out_->machine.a.emit(x86::Inst::kIdJmp, Machine::Of(address, Width::k64));
}

void Assembler::JumpIf(const Condition& condition, CodeLabel target) {
  out_->machine.JumpIf(out_->machine.Evaluate(condition), target);
}

void Assembler::JumpIf(const DoubleCondition& condition, CodeLabel target) {
  // Beside NaN the comparison sets the parity flag, and also those of "equal" and "below".
  using enum x86::CondCode;
  constexpr std::array kCodes{kE, kA, kAE, kP};
  Machine& machine = out_->machine;
  const x86::CondCode code = kCodes[static_cast<size_t>(condition.test)];
  machine.a.ucomisd(Machine::Of(condition.left), Machine::Of(condition.right));
  if (condition.test != DoubleTest::kEqual) {
    machine.JumpIf(condition.negated ? x86::negateCond(code) : code, target);
  } else if (condition.negated) {
    machine.JumpIf(kNE, target);
    machine.JumpIf(kP, target);
  } else {
    const CodeLabel has_nan = NewNearLabel();
    machine.JumpIf(kP, has_nan);
    machine.JumpIf(kE, target);
    Bind(has_nan);
  }
}

void Assembler::Call(const Source& address) {
  out_->machine.a.emit(x86::Inst::kIdCall, Machine::Of(address, Width::k64));
}

void Assembler::CallWhileFrameless(const Source& address) { Call(address); }

void Assembler::Return() { out_->machine.a.ret(); }

void Assembler::LinkFrame() {
  Push(kFrame);
  SetFrame(FrameLink::kPushed, current_mark().role);
  Move(kFrame, kStack);
  SetFrame(FrameLink::kLinked, current_mark().role);
}

void Assembler::UnlinkFrame() {
  out_->machine.a.leave();
  SetFrame(FrameLink::kFrameless, current_mark().role);
}

void Assembler::PushAligned(std::initializer_list<Source> values, uint32_t more_words) {
  for (const Source& value : values) Push(value);
  if (more_words != 0) Subtract(kStack, kStack, more_words * 8);
}

void Assembler::BeginPushes(const Source&, int) {}

void Assembler::Push(const Source& value) {
  out_->machine.a.emit(x86::Inst::kIdPush, Machine::Of(value, Width::k64));
}

void Assembler::DropPushes(const Source& count, int also) {
  if (count.is_constant()) {
    if (count.value() + also != 0) Add(kStack, kStack, (count.value() + also) * 8);
    return;
  }
  if (count.is_memory()) Move(kIndex, count);
  LoadAddress(kStack, At(kStack, also * 8).Indexed(count.is_memory() ? kIndex : count, 3));
}

void Assembler::AlignStackForCpp() { And(kStack, kStack, -16); }

}  // namespace tickvm::js
