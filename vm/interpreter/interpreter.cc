#include "vm/interpreter/interpreter.h"

#include "vm/code/frames.h"
#include "vm/code/tiering.h"
#include "vm/codegen/emitter.h"
#include "vm/interpreter/generic_tier.h"

namespace tickvm::js {
namespace {

constexpr Memory kSavedBytecodePointer = At(kFrame, FrameLayout::kIdentity);
// For an index of an instruction's 32-bit words.
constexpr int kUnitShift = 2;

void Dispatch(MacroAssembler& a) {
  a.Move(kResult32, At(kBytecodePointer, 0, Width::k8));
  a.Jump(VM_ISOLATE_FIELD(handlers).Indexed(kResult, kWordShift));
}

void LoadRunningFunction(MacroAssembler& a) {
  a.Move(kCalleeShared, FrameSlot(FrameLayout::kCallee));
  a.Move(kCalleeShared, VM_FIELD(kCalleeShared, JSFunction, info));
}

// Where the stack pointer is between instructions, given kCalleeShared.
void LoadFrameEnd(MacroAssembler& a, Reg to) {
  a.Move(kScratch32, VM_FIELD(kCalleeShared, SharedFunction, register_count));
  a.Negate(kScratch, kScratch);
  a.LoadAddress(to, FrameSlot(FrameLayout::kIdentity).Indexed(kScratch, kWordShift));
}

void JumpIfBudgetRunsOut(MacroAssembler& a, int32_t cost, CodeLabel target) {
  const Memory budget = VM_FIELD(kCalleeShared, SharedFunction, budget);
  a.Update(IntOp::kSubtract, budget, cost);
  a.JumpIf(Less(budget, 0), target);
}

class InterpreterTier final : public GenericTier {
 public:
  InterpreterTier(StaticCodeBuilder& code, Opcode opcode)
      : GenericTier(code.masm(), opcode), code_(code) {
    for (int i = 0; i < letter_count(); ++i) LoadOperand(OperandAt(i));
  }

  void Note(Cases cases) override {
    if (cases == kNoCase) return;
    a_.Update(IntOp::kOr, At(kBytecodePointer, Instruction::kCasesByte, Width::k8), cases);
  }

  void NoteHint(Reg nonzero_byte) override {
    const Memory hint = At(kBytecodePointer, Instruction::kHintByte, Width::k8);
    const CodeLabel noted = a_.NewLabel();
    a_.JumpIf(NotEqual(hint, nonzero_byte), a_.Defer([=, this] {
      const CodeLabel is_first = a_.NewNearLabel();
      a_.JumpIf(Equal(hint, 0), is_first);
      Note(kNoBet);
      a_.Bind(is_first);
      a_.Store(hint, nonzero_byte);
      a_.Jump(noted);
    }));
    a_.Bind(noted);
  }

  void NoteIfDouble(OperandIndex number) override {
    const CodeLabel noted = a_.NewNearLabel();
    a_.JumpIf(HoldsInt32(Boxed(number)), noted);
    a_.Update(IntOp::kOr, At(kBytecodePointer, Instruction::kHintByte, Width::k8),
              1 << IndexOf(number));
    a_.Bind(noted);
  }

  void NoteTarget(OperandIndex seen, Reg pinned_cell) override {
    const Memory word = Pinned(seen);
    const CodeLabel noted = a_.NewLabel();
    a_.JumpIf(NotEqual(word, pinned_cell), a_.Defer([=, this] {
      const CodeLabel is_first = a_.NewNearLabel();
      a_.JumpIf(HoldsHole(word), is_first);
      a_.Store(word, Special::kTrue);
      a_.Jump(noted);
      a_.Bind(is_first);
      a_.Store(word, pinned_cell);
      a_.Jump(noted);
    }));
    a_.Bind(noted);
  }

  Source ListSize(OperandIndex list) override { return Encoded(list); }

  void ForEachListed(OperandIndex list, ListVisitor emit) override {
    const CodeLabel next = a_.NewLabel();
    const CodeLabel end = a_.NewNearLabel();
    a_.Subtract(kBase32, Encoded(list), 1);
    a_.JumpIf(Less(kBase32, 0), end);
    a_.Bind(next);
    a_.SignExtend(kScratch, Encoded(EntryOf(list, 0)).Indexed(kBase, kUnitShift));
    a_.Move(kScratch, At(kFrame).Indexed(kScratch, 0));
    emit(kScratch, kBase);
    a_.Subtract(kBase32, kBase, 1);
    a_.JumpIf(GreaterOrEqual(kBase32, 0), next);
    a_.Bind(end);
  }

  void SetResult(Reg boxed, Types) override {
    a_.SignExtend(kScratch, Encoded(OperandAt(0)));
    a_.Store(At(kFrame).Indexed(kScratch, 0), boxed);
  }

  void Done() override {
    Note(current_case_);
    Memory next = Encoded(OperandAt(letter_count()));
    if (HasList(opcode_)) {
      a_.Move(kIndex32, Encoded(OperandAt(letter_count() - 1)));
      next = next.Indexed(kIndex, kUnitShift);
    }
    a_.LoadAddress(kBytecodePointer, next);
    Dispatch(a_);
  }

  CodeLabel JumpTarget(OperandIndex jump) override {
    return a_.Defer([this, jump, taken_case = current_case_] {
      Note(taken_case);
      JumpBy(Encoded(jump));
    });
  }

  void JumpByTable(OperandIndex table) override {
    JumpBy(Encoded(EntryOf(table, 0)).Indexed(kIndex, kUnitShift));
  }

  void Loop() override {
    const CodeLabel attend = a_.Defer([this] {
      a_.Move(kRoutine, RoutineSlot(Routine::kAttendToLoop));
      a_.Move(kSecondForRoutine, 0);
      Call(StubSlot(Stub::kCallRuntime));
      Done();
    });
    LoadRunningFunction(a_);
    JumpIfBudgetRunsOut(a_, kLoopTurnCost, attend);
    a_.JumpIf(NotEqual(VM_ISOLATE_FIELD(interrupts), 0), attend);
    Done();
  }

  void Return() override { a_.PopFrameAndReturn(); }

  void BeginCall() override {
    if (IsCall(opcode_)) Note(kFastCase);
  }

  // The bytecode may move during the call, and then the collector mends the saved pointer.
  void Call(const Memory& target) override {
    a_.Store(kSavedBytecodePointer, kBytecodePointer);
    a_.SetRole(FrameRole::kNamedInSlot);
    a_.Call(target);
    if (target.base == kCalleeShared) code_.NoteReturn(opcode_);
    a_.Move(kBytecodePointer, kSavedBytecodePointer);
    a_.SetRole(FrameRole::kInterpreter);
  }

  void EndCall(const Source& pushed, int also_pushed) override {
    a_.DropPushes(pushed, also_pushed);
  }

  // A sample taken during the call finds this frame's place in the slot.
  void CallLeaf(Stub stub) override {
    a_.Store(kSavedBytecodePointer, kBytecodePointer);
    a_.Call(StubSlot(stub));
  }

 private:
  static Memory Encoded(OperandIndex operand) {
    return At(kBytecodePointer, Instruction::OffsetOfOperand(IndexOf(operand)), Width::k32);
  }

  void LoadOperand(OperandIndex operand) {
    const char letter = signature_[IndexOf(operand)];
    const Reg reg = Word(operand);
    if (letter == 'I' || letter == 'F') {
      a_.Move(reg.low32(), Encoded(operand));
    } else if (letter == 'R') {
      a_.SignExtend(reg, Encoded(operand));
      a_.Move(reg, At(kFrame).Indexed(reg, 0));
    } else if (letter == 'K' || letter == 'C' || letter == 'S') {
      a_.SignExtend(reg, Encoded(operand));
      a_.Add(reg, reg, kIsolate);
    }
  }

  void JumpBy(const Memory& distance) {
    a_.SignExtend(kResult, distance);
    a_.Add(kBytecodePointer, kBytecodePointer, kResult);
    Dispatch(a_);
  }

  StaticCodeBuilder& code_;
};

// Copies the arguments that have parameters to the first registers, and makes the rest undefined.
void InitializeRegisters(MacroAssembler& a) {
  // Filling a few words too many costs less than a loop whose length the processor must guess.
  constexpr int kFilledAtOnce = 6;
  constexpr Reg kNextRegister = kBase, kNextArgument = kIndex, kLastRegister = kExtra;
  constexpr Reg kLeftToCopy = kArgumentCount.low32();
  const Memory parameter_count = VM_FIELD(kCalleeShared, SharedFunction, parameter_count);
  const CodeLabel copy = a.NewLabel();
  const CodeLabel fill = a.NewNearLabel();
  LoadFrameEnd(a, kLastRegister);
  a.Subtract(kStack, kLastRegister, kFilledAtOnce * kWordSize);
  a.MoveIf(Above(kLeftToCopy, parameter_count), kLeftToCopy, parameter_count);
  a.LoadAddress(kNextRegister, FrameSlot(FrameLayout::kFirstRegister));
  a.JumpIf(Equal(kLeftToCopy, 0), fill);
  a.LoadAddress(kNextArgument, FrameSlot(FrameLayout::kFirstArgument));
  a.Bind(copy);
  a.Move(kScratch, At(kNextArgument));
  a.Store(At(kNextRegister), kScratch);
  a.Add(kNextArgument, kNextArgument, kWordSize);
  a.Subtract(kNextRegister, kNextRegister, kWordSize);
  a.Subtract(kLeftToCopy, kLeftToCopy, 1);
  a.JumpIf(NotEqual(kLeftToCopy, 0), copy);
  a.Bind(fill);
  a.LoadValue(kScratch, Value::Undefined());
  for (int i = 0; i < kFilledAtOnce; ++i) {
    a.Store(At(kNextRegister).Indexed(-i, kWordShift), kScratch);
  }
  a.Subtract(kNextRegister, kNextRegister, kFilledAtOnce * kWordSize);
  a.JumpIf(AboveOrEqual(kNextRegister, kLastRegister), fill);
  a.Move(kStack, kLastRegister);
}

}  // namespace

void EmitInterpreterEntries(StaticCodeBuilder& code) {
  MacroAssembler& a = code.masm();
  code.BeginStub(Stub::kInterpret);
  a.Move(kBytecodePointer, VM_FIELD(kCalleeShared, SharedFunction, bytecode_start));
  a.SetRole(FrameRole::kInterpreter);
  const CodeLabel prepare = a.Defer([&a] { a.Jump(StubSlot(Stub::kPrepareCall)); });
  a.Multiply(kScratch32, VM_FIELD(kCalleeShared, SharedFunction, register_count),
             kStackBytesPerRegister);
  a.Negate(kScratch, kScratch);
  a.Add(kScratch, kStack, kScratch);
  a.JumpIf(Below(kScratch, VM_ISOLATE_FIELD(stack_limit)), prepare);
  JumpIfBudgetRunsOut(a, kCallCost, prepare);
  a.PushCallFrame(kBytecodePointer);
  InitializeRegisters(a);
  Dispatch(a);

  code.BeginStubThatIsReturnedTo(Stub::kResume, FrameRole::kNamedInSlot);
  LoadRunningFunction(a);
  LoadFrameEnd(a, kStack);
  a.Move(kBytecodePointer, kSavedBytecodePointer);
  a.SetRole(FrameRole::kInterpreter);
  Dispatch(a);
}

bool EmitHandler(StaticCodeBuilder& code, Opcode opcode) {
  code.BeginHandler(opcode);
  InterpreterTier tier(code, opcode);
  Emitter emitter(code.masm(), tier);
  emitter.Emit(opcode);
  code.masm().EmitDeferred();
  return tier.has_last_case();
}

}  // namespace tickvm::js
