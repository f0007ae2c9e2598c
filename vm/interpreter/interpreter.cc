#include "vm/interpreter/interpreter.h"

#include "vm/code/frames.h"
#include "vm/code/instruction.h"
#include "vm/code/tiering.h"
#include "vm/codegen/x64/emitter.h"
#include "vm/interpreter/generic_tier.h"

namespace tickvm::js {
namespace {

constexpr Mem kSavedBytecodePointer = qword_ptr(rbp, FrameLayout::kIdentity);

void Dispatch(MacroAssembler& a) {
  a.movzx(eax, byte_ptr(kBytecodePointer));
  a.jmp(qword_ptr(kIsolate, rax, 3, offsetof(IsolateData, handlers)));
}

void LoadFunctionInfo(MacroAssembler& a) {
  a.mov(rcx, ptr(rbp, FrameLayout::kCallee));
  a.mov(rcx, VM_FIELD(rcx, JSFunction, info));
}

// Where the stack pointer is between instructions, given the SharedFunction in rcx.
void LoadFrameEnd(MacroAssembler& a, const Gp& to) {
  a.mov(esi, VM_FIELD(rcx, SharedFunction, register_count));
  a.neg(rsi);
  a.lea(to, ptr(rbp, rsi, 3, FrameLayout::kIdentity));
}

class InterpreterTier final : public GenericTier {
 public:
  InterpreterTier(MacroAssembler& masm, Opcode opcode) : GenericTier(masm, opcode) {
    for (int i = 0; i < static_cast<int>(signature_.size()); ++i) LoadOperand(i);
  }

  void Done() override {
    Note(current_case_);
    const int letters = static_cast<int>(signature_.size());
    if (HasList(opcode_)) {
      a_.lea(kBytecodePointer,
             ListSize(letters - 1, rcx)
                 .From(kBytecodePointer, 2, Instruction::OffsetOfOperand(letters)));
    } else {
      a_.add(kBytecodePointer, Instruction::OffsetOfOperand(letters));
    }
    Dispatch(a_);
  }

  void Note(Cases cases) override {
    if (cases != kNoCase) a_.or_(byte_ptr(kBytecodePointer, Instruction::kCasesByte), cases);
  }

  void NoteHint(const Gp& nonzero) override {
    const Mem hint = byte_ptr(kBytecodePointer, Instruction::kHintByte);
    const CodeLabel noted = a_.newLabel();
    a_.cmp(hint, nonzero.r8());
    a_.jne(a_.Defer([=, this] {
      a_.cmp(hint, 0);
      a_.mov(hint, nonzero.r8());
      a_.je(noted);
      Note(kSlowCase);
      a_.jmp(noted);
    }));
    a_.bind(noted);
  }

  Quantity ListSize(int list, const Gp& temporary) override {
    a_.mov(temporary.r32(), Encoded(list));
    return temporary;
  }

  void ForEachListed(int list, absl::FunctionRef<void(Gp, Quantity)> emit) override {
    const CodeLabel next = a_.newLabel();
    const CodeLabel end = a_.newLabel();
    ListSize(list, rdi);
    a_.sub(edi, 1);
    a_.short_().js(end);
    a_.bind(next);
    a_.movsxd(rsi, dword_ptr(kBytecodePointer, rdi, 2, Instruction::OffsetOfOperand(list + 1)));
    a_.mov(rsi, ptr(rbp, rsi));
    emit(rsi, rdi);
    a_.sub(edi, 1);
    a_.jns(next);
    a_.bind(end);
  }

  void SetResult(const Gp& boxed, Types) override {
    a_.movsxd(rsi, Encoded(0));
    a_.mov(ptr(rbp, rsi), boxed.r64());
  }

  CodeLabel JumpTarget(int operand) override {
    return a_.Defer([this, operand, taken_case = current_case_] {
      Note(taken_case);
      JumpBy(Encoded(operand));
    });
  }

  void JumpByTable(int table) override {
    JumpBy(dword_ptr(kBytecodePointer, rcx, 2, Instruction::OffsetOfOperand(table + 1)));
  }

  void Loop() override {
    const CodeLabel attend = a_.Defer([this] {
      a_.LoadAddress(rax, AttendToLoop);
      a_.xor_(edx, edx);
      Call(a_.StubSlot(Stub::kCallRuntime));
      Done();
    });
    LoadFunctionInfo(a_);
    a_.sub(VM_FIELD(rcx, SharedFunction, budget), kLoopTurnCost);
    a_.js(attend);
    a_.cmp(VM_ISOLATE_FIELD(interrupts), 0);
    a_.jne(attend);
    Done();
  }

  void Return() override { a_.PopFrameAndReturn(Rule::kInterpreterFrameless); }

  void Call(const Mem& target) override {
    a_.mov(kSavedBytecodePointer, kBytecodePointer);
    a_.SetRule(Rule::kIdentityInSlot);
    a_.call(target);
    a_.mov(kBytecodePointer, kSavedBytecodePointer);
    a_.SetRule(Rule::kInterpreting);
  }

  void EndCall(const Quantity& pushed, int also_pushed) override {
    a_.lea(rsp, pushed.From(rsp, 3, also_pushed * 8));
  }

  void CallLeaf(Stub stub) override {
    a_.mov(kSavedBytecodePointer, kBytecodePointer);
    a_.call(a_.StubSlot(stub));
  }

 private:
  static Mem Encoded(int operand) {
    return dword_ptr(kBytecodePointer, Instruction::OffsetOfOperand(operand));
  }

  void LoadOperand(int operand) {
    const char kind = signature_[operand];
    const Gp reg = Word(operand);
    if (kind == 'I' || kind == 'F') {
      a_.mov(reg.r32(), Encoded(operand));
    } else if (kind == 'R') {
      a_.movsxd(reg, Encoded(operand));
      a_.mov(reg, ptr(rbp, reg));
    } else if (kind == 'K' || kind == 'C') {
      a_.movsxd(reg, Encoded(operand));
      a_.add(reg, kIsolate);
    }
  }

  void JumpBy(const Mem& distance) {
    a_.movsxd(rax, distance);
    a_.add(kBytecodePointer, rax);
    Dispatch(a_);
  }
};

}  // namespace

void EmitInterpreterEntry(MacroAssembler& a, const CodeLabel& entry) {
  a.align(asmjit::AlignMode::kCode, 16);
  a.SetRule(Rule::kFrameless);
  a.bind(entry);
  a.mov(kBytecodePointer, VM_FIELD(rcx, SharedFunction, bytecode_start));
  a.SetRule(Rule::kInterpreterFrameless);
  const CodeLabel prepare = a.Defer([&a] { a.jmp(a.StubSlot(Stub::kPrepareCall)); });
  a.imul(esi, VM_FIELD(rcx, SharedFunction, register_count), kStackBytesPerRegister);
  a.neg(rsi);
  a.add(rsi, rsp);
  a.cmp(rsi, VM_ISOLATE_FIELD(stack_limit));
  a.jb(prepare);
  a.sub(VM_FIELD(rcx, SharedFunction, budget), kCallCost);
  a.js(prepare);
  a.PushFrame({Rule::kInterpreterFrameless, Rule::kInterpreterFpPushed, Rule::kInterpreting});
  a.PushCallState();
  a.push(kBytecodePointer);

  const CodeLabel copy = a.newLabel();
  const CodeLabel fill = a.newLabel();
  LoadFrameEnd(a, rdx);
  a.cmp(eax, VM_FIELD(rcx, SharedFunction, parameter_count));
  a.cmova(eax, VM_FIELD(rcx, SharedFunction, parameter_count));
  a.test(eax, eax);
  a.short_().jz(fill);
  a.xor_(esi, esi);
  a.bind(copy);
  a.push(qword_ptr(rbp, rsi, 3, FrameLayout::kFirstArgument));
  a.inc(esi);
  a.cmp(esi, eax);
  a.jb(copy);
  // A few words too many cost less than a loop whose length the processor must guess.
  a.bind(fill);
  for (int i = 0; i < 6; ++i) a.push(Special::kUndefined);
  a.cmp(rsp, rdx);
  a.ja(fill);
  a.mov(rsp, rdx);
  Dispatch(a);
  a.EmitDeferred();
}

void EmitInterpreterResume(MacroAssembler& a, const CodeLabel& resume) {
  a.SetRule(Rule::kIdentityInSlot);
  // This serves as a return address, which is judged by the byte before it.
  a.nop();
  a.bind(resume);
  LoadFunctionInfo(a);
  LoadFrameEnd(a, rsp);
  a.mov(kBytecodePointer, kSavedBytecodePointer);
  a.SetRule(Rule::kInterpreting);
  Dispatch(a);
}

bool EmitHandler(MacroAssembler& a, Opcode opcode, const CodeLabel& start) {
  a.SetRule(Rule::kInterpreting);
  a.align(asmjit::AlignMode::kCode, 32);
  a.bind(start);
  InterpreterTier tier(a, opcode);
  Emitter emitter(a, tier);
  emitter.Emit(opcode);
  a.EmitDeferred();
  return tier.has_slow_case();
}

}  // namespace tickvm::js
