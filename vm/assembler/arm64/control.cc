// Jumps, calls and the stack in arm64, where the stack pointer is always a multiple of 16.

#include <array>

#include "vm/assembler/output.h"
#include "vm/base/check.h"

namespace tickvm::js {
namespace {

constexpr int kPairBytes = 16;

int64_t AlignedBytesFor(int64_t words) { return (words + 1) / 2 * kPairBytes; }

void PushFrameLinks(a64::Assembler& a) {
  a.stp(Machine::Of(kFrame), Machine::Of(Machine::kLink), a64::ptr_pre(a64::sp, -kPairBytes));
}

void PopFrameLinks(a64::Assembler& a) {
  a.ldp(Machine::Of(kFrame), Machine::Of(Machine::kLink), a64::ptr_post(a64::sp, kPairBytes));
}

// Puts in kAddress how many pairs of words hold `count + also`.
void LoadPairCount(Machine& machine, Reg count, int also) {
  machine.AddConstant(Machine::kAddress, count, also + 1);
  machine.a.lsr(Machine::Of(Machine::kAddress), Machine::Of(Machine::kAddress), 1);
}

}  // namespace

void Assembler::Jump(CodeLabel target) { out_->machine.a.b(Machine::Of(target)); }

void Assembler::Jump(const Source& address) {
  out_->machine.a.br(Machine::Of(out_->machine.InRegister(address, Machine::kLeft)));
}

void Assembler::JumpIf(const Condition& condition, CodeLabel target) {
  Machine& machine = out_->machine;
  if (condition.test <= Test::kNotEqual && condition.right.IsConstant(0)) {
    const Width width = condition.left.width() == Width::k64 ? Width::k64 : Width::k32;
    machine.a.emit(condition.test == Test::kEqual ? a64::Inst::kIdCbz : a64::Inst::kIdCbnz,
                   Machine::Of(machine.InRegister(condition.left, Machine::kLeft.As(width))),
                   Machine::Of(target));
  } else {
    machine.a.b(machine.Evaluate(condition), Machine::Of(target));
  }
}

void Assembler::JumpIf(const DoubleCondition& condition, CodeLabel target) {
  using enum asmjit::arm::CondCode;
  constexpr std::array kCodes{kEQ, kGT, kGE, kVS};
  constexpr std::array kOpposites{kNE, kLE, kLT, kVC};
  out_->machine.a.fcmp(Machine::Of(condition.left), Machine::Of(condition.right));
  out_->machine.a.b((condition.negated ? kOpposites : kCodes)[static_cast<size_t>(condition.test)],
                    Machine::Of(target));
}

void Assembler::Call(const Source& address) {
  VM_CHECK(current_mark().link != FrameLink::kFrameless);
  out_->machine.a.blr(Machine::Of(out_->machine.InRegister(address, Machine::kLeft)));
}

void Assembler::CallWhileFrameless(const Source& address) {
  PushFrameLinks(out_->machine.a);
  SetFrame(FrameLink::kPushed, current_mark().role);
  Call(address);
  PopFrameLinks(out_->machine.a);
  SetFrame(FrameLink::kFrameless, current_mark().role);
}

void Assembler::Return() { out_->machine.a.ret(Machine::Of(Machine::kLink)); }

void Assembler::LinkFrame() {
  PushFrameLinks(out_->machine.a);
  SetFrame(FrameLink::kPushed, current_mark().role);
  Move(kFrame, kStack);
  SetFrame(FrameLink::kLinked, current_mark().role);
}

void Assembler::UnlinkFrame() {
  Move(kStack, kFrame);
  // The slots now lie below the stack pointer, where a signal may overwrite them.
  SetFrame(FrameLink::kPushed, current_mark().role);
  PopFrameLinks(out_->machine.a);
  SetFrame(FrameLink::kFrameless, current_mark().role);
}

void Assembler::PushAligned(std::initializer_list<Source> values, uint32_t more_words) {
  VM_CHECK((values.size() + more_words) % 2 == 0);
  Machine& machine = out_->machine;
  for (size_t i = 0; i < values.size(); i += 2) {
    const Reg upper = machine.InRegisterOrZero(values.begin()[i], Machine::kLeft);
    const Reg lower = machine.InRegisterOrZero(i + 1 < values.size() ? values.begin()[i + 1] : 0,
                                               Machine::kRight);
    machine.a.stp(Machine::Of(lower), Machine::Of(upper), a64::ptr_pre(a64::sp, -kPairBytes));
  }
  if (more_words > 1) Subtract(kStack, kStack, more_words / 2 * kPairBytes);
}

// Takes all the room at once, since a signal handler may overwrite what is below the stack pointer.
void Assembler::BeginPushes(const Source& count, int also) {
  Machine& machine = out_->machine;
  if (count.is_constant()) {
    const int64_t words = count.value() + also;
    machine.pushes_left = words;
    if (words != 0) Subtract(kStack, kStack, AlignedBytesFor(words));
    if (words % 2 != 0) Store(At(kStack).Indexed(words, 3), 0);
    return;
  }
  machine.pushes_left.reset();
  const Reg words = machine.InRegister(count, Machine::kLeft);
  LoadPairCount(machine, words, also);
  Move(Machine::kRight, kStack);
  machine.a.sub(a64::sp, a64::sp, Machine::Of(Machine::kAddress), asmjit::arm::uxtx(4));
  // The word of padding, if there is one. If not, the first push overwrites it.
  Store(At(Machine::kRight, -8), 0);
  LoadAddress(Machine::kPushPointer, At(kStack, also * 8).Indexed(words, 3));
}

void Assembler::Push(const Source& value) {
  Machine& machine = out_->machine;
  const Reg word = machine.InRegisterOrZero(value, Machine::kRight);
  if (machine.pushes_left) {
    VM_CHECK(*machine.pushes_left > 0);
    Store(At(kStack).Indexed(--*machine.pushes_left, 3), word);
  } else {
    machine.a.str(Machine::Of(word), a64::ptr_pre(Machine::Of(Machine::kPushPointer), -8));
  }
}

void Assembler::DropPushes(const Source& count, int also) {
  Machine& machine = out_->machine;
  if (!count.is_constant()) {
    LoadPairCount(machine, machine.InRegister(count, Machine::kLeft), also);
    machine.AddShifted(kStack, kStack, Machine::kAddress, 4);
  } else if (count.value() + also != 0) {
    Add(kStack, kStack, AlignedBytesFor(count.value() + also));
  }
}

void Assembler::AlignStackForCpp() {}

}  // namespace tickvm::js
