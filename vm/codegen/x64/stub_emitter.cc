#include "vm/codegen/x64/stub_emitter.h"

#include "vm/code/frames.h"
#include "vm/code/tiering.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/slow_paths.h"
#include "vm/runtime/unwinding.h"

namespace tickvm::js {
namespace {

constexpr std::array<Gp, 5> kPreservedForCpp{rbx, kBytecodePointer, kIsolate, kNumberTag,
                                             kNotCellMask};

class StubEmitter {
 public:
  StubEmitter(MacroAssembler& masm, const StubLabels& labels) : a_(masm), labels_(labels) {}

  void EmitAll() {
    Enter();
    PrepareCall();
    CallNative();
    CallNonFunction();
    FunctionPrototypeCall();
    CallRuntime();
    CallLeaf();
    a_.EmitDeferred();
  }

 private:
  CodeLabel LabelOf(Stub stub) const { return labels_[static_cast<size_t>(stub)]; }

  void Begin(Stub stub) {
    a_.align(asmjit::AlignMode::kCode, 16);
    a_.SetRule(Rule::kFrameless);
    a_.bind(LabelOf(stub));
  }

  // Makes this frame the exit frame, and passes the Isolate.
  void PrepareForCpp() {
    a_.mov(VM_ISOLATE_FIELD(execution_state.top_exit_frame), rbp);
    a_.and_(rsp, -16);
    a_.mov(rdi, kIsolate);
  }

  template <typename Function>
  void CallCpp(Function* function) {
    a_.LoadAddress(rax, function);
    a_.call(rax);
  }

  CodeLabel DeferUnwinding() {
    return a_.Defer([this] {
      a_.mov(rdi, kIsolate);
      CallCpp(FindCatchingFrame);
      const CodeLabel to_cpp = a_.newLabel();
      const Rule throwing = a_.rule();
      a_.test(dl, dl);
      a_.jnz(to_cpp);
      a_.mov(rbp, rax);
      a_.SetRule(Rule::kIdentityInSlot);
      a_.jmp(LabelOf(Stub::kResume));

      a_.SetRule(throwing);
      a_.bind(to_cpp);
      a_.mov(rbp, rax);
      a_.SetRule(Rule::kEntryFrame);
      a_.Load(rax, Value(Special::kThrown));
      a_.jmp(return_to_cpp_);
    });
  }

  // With a Result<Value> in rax. This is the safepoint of all that calls C++.
  void ReturnFromCpp() {
    const CodeLabel unwind = DeferUnwinding();
    const CodeLabel leave = a_.newLabel();
    a_.cmp(rax, Special::kThrown);
    a_.je(unwind);
    a_.cmp(VM_ISOLATE_FIELD(interrupts), 0);
    a_.jne(a_.Defer([=, this] {
      // The slot has served its purpose, and the collector knows of it.
      const Mem result = ptr(rbp, FrameLayout::kNewTarget);
      a_.mov(result, rax);
      a_.mov(rdi, kIsolate);
      CallCpp(HandleInterrupts);
      a_.test(al, al);
      a_.jz(unwind);
      a_.mov(rax, result);
      a_.jmp(leave);
    }));
    a_.bind(leave);
    a_.PopFrameAndReturn(Rule::kFrameless);
  }

  // Takes the callee, receiver, new.target, arguments, their count and the Isolate from C++.
  void Enter() {
    const Mem top_exit_frame = VM_ISOLATE_FIELD(execution_state.top_exit_frame);
    Begin(Stub::kEnter);
    a_.PushFrame(kStubRules);
    for (const Gp& reg : kPreservedForCpp) a_.push(reg);
    a_.mov(kIsolate, r9);
    a_.push(top_exit_frame);
    a_.SetRule(Rule::kEntryFrame);
    a_.mov(kNumberTag, Value::kNumberTag);
    a_.lea(kNotCellMask, ptr(kNumberTag, Value::kSpecialBit));
    const CodeLabel next = a_.newLabel();
    const CodeLabel pushed = a_.newLabel();
    a_.mov(eax, r8.r32());
    a_.test(r8, r8);
    a_.short_().jz(pushed);
    a_.bind(next);
    a_.push(qword_ptr(rcx, r8, 3, -8));
    a_.dec(r8);
    a_.jnz(next);
    a_.bind(pushed);
    a_.push(rsi);
    a_.LoadCallTarget();
    a_.call(VM_FIELD(rcx, SharedFunction, entry));

    a_.bind(return_to_cpp_);
    a_.mov(rcx, ptr(rbp, FrameLayout::kSavedExitFrame));
    a_.mov(top_exit_frame, rcx);
    int offset = 0;
    for (const Gp& reg : kPreservedForCpp) a_.mov(reg, ptr(rbp, offset -= kWordSize));
    a_.PopFrameAndReturn(Rule::kFrameless);
  }

  void PushNamelessCallFrame() {
    a_.PushFrame(kStubRules);
    a_.PushCallState();
    a_.push(0);
  }

  void PrepareCall() {
    Begin(Stub::kPrepareCall);
    PushNamelessCallFrame();
    a_.mov(rsi, rcx);
    PrepareForCpp();
    CallCpp(js::PrepareCall);
    a_.test(al, al);
    a_.jz(DeferUnwinding());
    a_.mov(rdi, ptr(rbp, FrameLayout::kCallee));
    a_.mov(rax, ptr(rbp, FrameLayout::kArgumentCount));
    a_.mov(rdx, ptr(rbp, FrameLayout::kNewTarget));
    a_.mov(rcx, VM_FIELD(rdi, JSFunction, info));
    a_.leave();
    a_.SetRule(Rule::kFrameless);
    a_.jmp(VM_FIELD(rcx, SharedFunction, entry));
  }

  void PassArguments() {
    PrepareForCpp();
    a_.lea(rsi, ptr(rbp, FrameLayout::kFirstArgument));
    a_.mov(edx, eax);
  }

  void CallNative() {
    Begin(Stub::kCallNative);
    a_.PushFrame(kStubRules);
    a_.PushCallState();
    a_.push(VM_FIELD(rcx, SharedFunction, identity));
    a_.SetRule(Rule::kIdentityInSlot);
    PassArguments();
    a_.call(VM_FIELD(rcx, SharedFunction, native));
    ReturnFromCpp();
  }

  void CallNonFunction() {
    Begin(Stub::kCallNonFunction);
    PushNamelessCallFrame();
    PassArguments();
    CallCpp(slow::CallNonFunction);
    ReturnFromCpp();
  }

  // Moves the arguments down over the receiver, in place: the caller pops as many as it pushed.
  void FunctionPrototypeCall() {
    const CodeLabel next = a_.newLabel();
    const CodeLabel moved = a_.newLabel();
    const Mem receiver = qword_ptr(rsp, kWordSize);
    Begin(Stub::kFunctionPrototypeCall);
    a_.mov(rdi, receiver);
    a_.mov(receiver, Special::kUndefined);
    a_.test(eax, eax);
    a_.short_().jz(moved);
    a_.xor_(ecx, ecx);
    a_.bind(next);
    a_.inc(ecx);
    a_.mov(rsi, ptr(rsp, rcx, 3, kWordSize));
    a_.mov(ptr(rsp, rcx, 3), rsi);
    a_.cmp(ecx, eax);
    a_.jb(next);
    a_.dec(eax);
    a_.bind(moved);
    a_.LoadCallTarget();
    a_.jmp(VM_FIELD(rcx, SharedFunction, entry));
  }

  void CallRuntime() {
    Begin(Stub::kLeaveJit);
    a_.LoadAddress(rax, LeaveJitCode);
    a_.xor_(edx, edx);
    Begin(Stub::kCallRuntime);
    a_.PushEmptyFrame();
    PrepareForCpp();
    a_.lea(rsi, ptr(rbp, FrameLayout::kReceiver));
    a_.call(rax);
    ReturnFromCpp();
  }

  void CallLeaf() {
    Begin(Stub::kRememberSlot);
    const CodeLabel full = a_.newLabel();
    a_.mov(rax, VM_ISOLATE_FIELD(remembered_top));
    a_.mov(ptr(rax), rsi);
    a_.add(rax, kWordSize);
    a_.mov(VM_ISOLATE_FIELD(remembered_top), rax);
    a_.cmp(rax, VM_ISOLATE_FIELD(remembered_limit));
    a_.short_().jae(full);
    a_.ret();
    a_.bind(full);
    a_.LoadAddress(rax, leaf::OnRememberedSlotsFull);

    constexpr std::array<Gp, 8> kSaved{rcx, rdx, rsi, rdi, r8, r9, r10, r11};
    const auto slot = [](size_t index) {
      return qword_ptr(rbp, FrameLayout::OffsetOf(static_cast<Register>(index)));
    };
    Begin(Stub::kCallLeaf);
    a_.PushEmptyFrame();
    for (const Gp& reg : kSaved) a_.push(reg);
    a_.sub(rsp, kDoubleRegisterCount * kWordSize);
    for (int i = 0; i < kDoubleRegisterCount; ++i)
      a_.movsd(slot(kSaved.size() + i), DoubleRegister(i));
    PrepareForCpp();
    a_.call(rax);
    for (size_t i = 0; i < kSaved.size(); ++i) a_.mov(kSaved[i], slot(i));
    for (int i = 0; i < kDoubleRegisterCount; ++i)
      a_.movsd(DoubleRegister(i), slot(kSaved.size() + i));
    a_.PopFrameAndReturn(Rule::kFrameless);
  }

  MacroAssembler& a_;
  const StubLabels& labels_;
  const CodeLabel return_to_cpp_ = a_.newLabel();
};

}  // namespace

void EmitStubs(MacroAssembler& masm, const StubLabels& labels) {
  StubEmitter(masm, labels).EmitAll();
}

}  // namespace tickvm::js
