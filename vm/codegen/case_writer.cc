// The order of a case's steps, and all of them but the reading of operands.

#include "vm/codegen/case_writer.h"

#include <string_view>

#include "vm/base/check.h"

namespace tickvm::js {

// Steps that lead to the target come next, so that a loop's turn still takes only one jump.
template <typename AnyCondition>
void CaseWriter::Fork::DecideBy(const AnyCondition& is_true) const {
  const bool falls_through_if = writer_.control_.HasStepsBeforeTarget() ? jump_if_ : !jump_if_;
  writer_.a_.JumpIf(falls_through_if ? Not(is_true) : is_true, If(!falls_through_if));
  Decide(falls_through_if);
}

void CaseWriter::Fork::Decide(const Condition& is_true) const { DecideBy(is_true); }

void CaseWriter::Fork::Decide(const DoubleCondition& is_true) const { DecideBy(is_true); }

void CaseWriter::Fork::Decide(bool outcome) const {
  if (writer_.control_.HasStepsBeforeTarget()) {
    if (outcome != jump_if_) writer_.a_.Jump(next_);
    writer_.control_.FinishJump();
  } else if (outcome == jump_if_) {
    writer_.a_.Jump(taken_);
  }
  writer_.a_.Bind(next_);
  writer_.Done();
}

void CaseWriter::ExpectReading() const {
  if (step_ != Step::kReading || a_.is_emitting_deferred()) {
    VM_FATAL("a case reads an operand after a call, a Fork or its result, or in deferred code");
  }
}

void CaseWriter::ExpectNoEffectYet() const {
  if (step_ > Step::kForked || a_.is_emitting_deferred()) {
    VM_FATAL(
        "a case asks for Miss() or Postpone() after a call or its result, or in deferred code");
  }
}

void CaseWriter::BeginResult() {
  if (step_ != Step::kReading && step_ != Step::kCalled) {
    VM_FATAL("a case sets its result twice, after a Fork, or in the middle of a call");
  }
  step_ = Step::kHasResult;
}

void CaseWriter::BeginInstruction(Opcode opcode) {
  opcode_ = opcode;
  step_ = Step::kReading;
}

bool CaseWriter::Try(Cases self, Cases also_covered) {
  if (step_ != Step::kReading) VM_FATAL("a case begins before the last one is Done()");
  return cases_.Try(self, also_covered);
}

bool CaseWriter::TryLast(Cases noted) {
  if (step_ != Step::kReading) VM_FATAL("a case begins before the last one is Done()");
  return cases_.TryLast(noted);
}

bool CaseWriter::TryPostponed() { return cases_.TryPostponed(); }

CodeLabel CaseWriter::Miss() {
  ExpectNoEffectYet();
  return cases_.Miss();
}

CodeLabel CaseWriter::Postpone() {
  ExpectNoEffectYet();
  return cases_.Postpone();
}

void CaseWriter::BeginCall(const Source& count, int also) {
  ExpectReading();
  step_ = Step::kPushing;
  control_.BeginCall();
  a_.BeginPushes(count, also);
}

void CaseWriter::PushOperand(OperandIndex operand) {
  a_.Push(operands_.BoxedOrLoaded(operand, kScratch));
}

void CaseWriter::PushList(OperandIndex list) {
  operands_.ForEachListed(list, [this](Reg value, const Source&) { a_.Push(value); });
}

void CaseWriter::Call(const Memory& target) {
  if (step_ != Step::kPushing) VM_FATAL("a case calls without BeginCall()");
  control_.Call(target);
}

void CaseWriter::EndCall(const Source& count, int also) {
  if (step_ != Step::kPushing) VM_FATAL("a case ends a call that it did not begin");
  step_ = Step::kCalled;
  control_.EndCall(count, also);
}

void CaseWriter::CallSlowPath(Routine routine) {
  const std::string_view signature = InfoOf(opcode_).signature;
  const int last = static_cast<int>(signature.size()) - 1;
  const Source listed = signature.ends_with('L') ? operands_.ListSize(OperandAt(last)) : 0;
  int others = 0;
  for (const char kind : signature)
    others += kind == 'K' || kind == 'C' || kind == 'R' || kind == 'I' ? 1 : 0;

  BeginCall(listed, others);
  for (int i = last; i >= 0; --i) {
    const OperandIndex operand = OperandAt(i);
    if (signature[i] == 'L') {
      PushList(operand);
    } else if (signature[i] == 'K') {
      a_.Push(operands_.Pinned(operand));
    } else if (signature[i] == 'C') {
      a_.LoadAddress(kResult32, operands_.Pinned(operand));
      a_.BoxInt32(kResult, kResult);
      a_.Push(kResult);
    } else if (signature[i] == 'R' || signature[i] == 'I') {
      PushOperand(operand);
    }
  }
  if (listed.is_constant()) {
    a_.Move(kSecondForRoutine.low32(), listed.value() + others);
  } else {
    a_.Add(kSecondForRoutine.low32(), listed, others);
  }
  a_.Move(kRoutine, RoutineSlot(routine));
  Call(StubSlot(Stub::kCallRuntime));
  EndCall(listed, others);
}

void CaseWriter::CallLeaf(Routine routine) {
  a_.Move(kRoutine, RoutineSlot(routine));
  control_.CallLeaf(Stub::kCallLeaf);
}

void CaseWriter::SetResult(Reg boxed, Types types) {
  BeginResult();
  operands_.SetResult(boxed, types);
}

void CaseWriter::SetInt32(Reg zero_extended) {
  BeginResult();
  operands_.SetInt32(zero_extended);
}

void CaseWriter::SetUint32(Reg zero_extended) {
  const Condition is_no_int32 = Less(zero_extended.low32(), 0);
  if (!feedback().speculates) {
    const CodeLabel boxed = a_.NewLabel();
    a_.JumpIf(is_no_int32, a_.Defer([=, this] {
      cases_.Note(kWideInteger);
      a_.ConvertToDouble(kDoubleResult, zero_extended.whole());
      a_.BoxDouble(kResult, kDoubleResult);
      a_.Jump(boxed);
    }));
    a_.BoxInt32(kResult, zero_extended);
    a_.Bind(boxed);
    SetResult(kResult);
  } else if (feedback().Saw(kWideInteger)) {
    SetInteger(zero_extended.whole(), 32);
  } else {
    a_.JumpIf(is_no_int32, Miss());
    SetInt32(zero_extended);
  }
}

void CaseWriter::SetDouble(DoubleReg number) {
  BeginResult();
  operands_.SetDouble(number);
}

void CaseWriter::SetInteger(Reg signed_64_bits, int bits) {
  BeginResult();
  operands_.SetInteger(signed_64_bits, bits);
}

void CaseWriter::SetConstant(Value constant) {
  BeginResult();
  operands_.SetConstant(constant);
}

void CaseWriter::CopyToResult(OperandIndex operand) {
  ExpectReading();
  BeginResult();
  operands_.CopyToResult(operand);
}

CaseWriter::Fork CaseWriter::ForkTo(OperandIndex target, bool jump_if) {
  if (step_ != Step::kCalled) {
    ExpectReading();
    step_ = Step::kForked;
  }
  const CodeLabel taken = control_.JumpTarget(target);
  return Fork(*this, jump_if, taken, a_.NewLabel());
}

void CaseWriter::Done() {
  if (step_ == Step::kPushing) VM_FATAL("a case ends in the middle of a call");
  step_ = Step::kReading;
  control_.Done();
}

void CaseWriter::FinishWith(Reg boxed, Types types) {
  SetResult(boxed, types);
  Done();
}

void CaseWriter::FinishSlowly(Routine routine) {
  CallSlowPath(routine);
  if (InfoOf(opcode_).signature.starts_with('D')) SetResult(kResult);
  Done();
}

bool CaseWriter::TryKnownOutcome(std::optional<bool> outcome, OperandIndex target, bool jump_if) {
  if (outcome == jump_if) control_.Goto(target);
  if (outcome == !jump_if) Done();
  return outcome.has_value();
}

void CaseWriter::Select(const Source& selector, std::span<const int> choices,
                        absl::FunctionRef<void(int)> arm) {
  if (selector.is_constant()) return arm(static_cast<int>(selector.value()));
  for (const int choice : choices.first(choices.size() - 1)) {
    const CodeLabel next = a_.NewLabel();
    a_.JumpIf(NotEqual(selector.reg().low32(), choice), next);
    arm(choice);
    a_.Bind(next);
  }
  arm(choices.back());
}

void CaseWriter::StoreField(std::optional<Reg> host, const Memory& slot, Reg value, Types types) {
  a_.Store(slot, value);
  if (!Overlap(types, Types::kCell)) return;
  // An address is in the nursery if its upper half is the Isolate's, as no other value's is.
  const auto jump_if_young = [this](Reg address, CodeLabel target) {
    a_.Xor(kResult, address, kIsolate);
    a_.ShiftRight(kResult, kResult, kNurseryWindowBits);
    a_.JumpIf(Equal(kResult, 0), target);
  };
  const CodeLabel done = a_.NewLabel();
  if (host) jump_if_young(*host, {done.id, /*is_near=*/true});
  jump_if_young(value, a_.Defer([=, this] {
    a_.LoadAddress(kFirstForRoutine, slot);
    control_.CallLeaf(Stub::kRememberSlot);
    a_.Jump(done);
  }));
  a_.Bind(done);
}

}  // namespace tickvm::js
