#include "vm/interpreter/stub_emitter.h"

#include <vector>

#include "vm/code/frames.h"

namespace tickvm::js {
namespace {

class StubEmitter {
 public:
  explicit StubEmitter(StaticCodeBuilder& code) : code_(code), a_(code.masm()) {}

  void EmitAll() {
    Enter();
    PrepareCall();
    CallNative();
    CallNonFunction();
    FunctionPrototypeCall();
    CallBoundMethod();
    CallRuntime();
    RememberSlot();
    CallLeaf();
    a_.EmitDeferred();
  }

 private:
  // Makes this frame the exit frame.
  void PrepareForCpp() {
    a_.Store(VM_ISOLATE_FIELD(execution_state.top_exit_frame), kFrame);
    a_.AlignStackForCpp();
  }

  // Passes the Isolate first, and leaves the result in kResult.
  void CallCpp(const Source& function) {
    a_.Move(kCppArguments[0], kIsolate);
    a_.Call(function);
    a_.Move(kResult, kCppResults[0]);
  }

  // Goes to the frame that catches the pending exception, or back to the C++ that called in.
  CodeLabel DeferUnwinding() {
    return a_.Defer([this] {
      const CodeLabel to_cpp = a_.NewNearLabel();
      const FrameRole throwing = a_.current_mark().role;
      CallCpp(RoutineSlot(Routine::kFindCatchingFrame));
      a_.JumpIf(Equal(kCppResults[1], 0), to_cpp);
      a_.Move(kFrame, kResult);
      a_.SetRole(FrameRole::kNamedInSlot);
      a_.Store(FrameSlot(FrameLayout::kIdentity), kCppResults[1]);
      a_.Jump(code_.LabelOf(Stub::kResume));

      a_.SetRole(throwing);
      a_.Bind(to_cpp);
      a_.Move(kFrame, kResult);
      a_.SetRole(FrameRole::kEntry);
      a_.LoadValue(kResult, Value(Special::kThrown));
      a_.Jump(return_to_cpp_);
    });
  }

  // With a Result<Value> in kResult. This is the safepoint of all that calls C++.
  void ReturnFromCpp() {
    const CodeLabel unwind = DeferUnwinding();
    const CodeLabel leave = a_.NewLabel();
    a_.JumpIf(Equal(kResult, Special::kThrown), unwind);
    a_.JumpIf(NotEqual(VM_ISOLATE_FIELD(interrupts), 0), a_.Defer([=, this] {
      // The slot has served its purpose, and the collector knows of it.
      const Memory kept_result = FrameSlot(FrameLayout::kNewTarget);
      a_.Store(kept_result, kResult);
      CallCpp(RoutineSlot(Routine::kHandleInterrupts));
      a_.JumpIf(Not(ReturnedTrue()), unwind);
      a_.Move(kResult, kept_result);
      a_.Jump(leave);
    }));
    a_.Bind(leave);
    a_.PopFrameAndReturn();
  }

  void Enter() {
    static_assert(kCppArguments[0] == kCallee && kCppArguments[2] == kNewTarget);
    constexpr Reg kReceiver = kCppArguments[1], kArguments = kCppArguments[3],
                  kCount = kCppArguments[4], kVm = kCppArguments[5];
    const auto& saved = kPreservedForCpp;
    static_assert(FrameLayout::kSavedExitFrame == -(std::ssize(kPreservedForCpp) + 1) * 8);
    code_.BeginStub(Stub::kEnter);
    a_.LinkFrame();
    a_.PushAligned({saved[0], saved[1], saved[2], saved[3], saved[4],
                    VM_FIELD(kVm, IsolateData, execution_state.top_exit_frame)});
    a_.SetRole(FrameRole::kEntry);
    a_.Move(kIsolate, kVm);
    a_.Move(kNumberTag, Value::kNumberTag);
    if (kKeepsNotCellMask) a_.Add(kNotCellMask, kNumberTag, Value::kSpecialBit);

    const CodeLabel next = a_.NewLabel();
    const CodeLabel pushed = a_.NewNearLabel();
    a_.Move(kArgumentCount, kCount);
    a_.BeginPushes(kCount, 1);
    a_.JumpIf(Equal(kCount, 0), pushed);
    a_.Bind(next);
    a_.Push(At(kArguments, -8).Indexed(kCount, kWordShift));
    a_.Subtract(kCount, kCount, 1);
    a_.JumpIf(NotEqual(kCount, 0), next);
    a_.Bind(pushed);
    a_.Push(kReceiver);
    a_.LoadCallTarget();
    a_.Call(VM_FIELD(kCalleeShared, SharedFunction, entry));

    a_.Bind(return_to_cpp_);
    a_.Move(kIndex, FrameSlot(FrameLayout::kSavedExitFrame));
    a_.Store(VM_ISOLATE_FIELD(execution_state.top_exit_frame), kIndex);
    for (size_t i = 0; i < saved.size(); ++i) a_.Move(saved[i], FrameSlot(OffsetOfPreserved(i)));
    a_.Move(kCppResults[0], kResult);
    a_.PopFrameAndReturn();
  }

  void PrepareCall() {
    code_.BeginStub(Stub::kPrepareCall);
    a_.PushCallFrame(0);
    PrepareForCpp();
    a_.Move(kCppArguments[1], kCalleeShared);
    CallCpp(RoutineSlot(Routine::kPrepareCall));
    a_.JumpIf(Not(ReturnedTrue()), DeferUnwinding());
    a_.Move(kCallee, FrameSlot(FrameLayout::kCallee));
    a_.Move(kArgumentCount, FrameSlot(FrameLayout::kArgumentCount));
    a_.Move(kNewTarget, FrameSlot(FrameLayout::kNewTarget));
    a_.Move(kCalleeShared, VM_FIELD(kCallee, JSFunction, info));
    a_.UnlinkFrame();
    a_.Jump(VM_FIELD(kCalleeShared, SharedFunction, entry));
  }

  // Calls a NativeFunction on this frame's arguments, and returns its result.
  void FinishAsBuiltin(const Memory& function) {
    PrepareForCpp();
    a_.LoadAddress(kCppArguments[1], FrameSlot(FrameLayout::kFirstArgument));
    a_.Move(kCppArguments[2], kArgumentCount);
    CallCpp(function);
    ReturnFromCpp();
  }

  void CallNative() {
    code_.BeginStub(Stub::kCallNative);
    a_.PushCallFrame(VM_FIELD(kCalleeShared, SharedFunction, identity));
    a_.SetRole(FrameRole::kNamedInSlot);
    FinishAsBuiltin(VM_FIELD(kCalleeShared, SharedFunction, native));
  }

  void CallNonFunction() {
    code_.BeginStub(Stub::kCallNonFunction);
    a_.PushCallFrame(0);
    FinishAsBuiltin(RoutineSlot(Routine::kCallNonFunction));
  }

  // Moves the arguments down over the receiver, in place: the caller pops as many as it pushed.
  void FunctionPrototypeCall() {
    const CodeLabel next = a_.NewLabel();
    const CodeLabel moved = a_.NewNearLabel();
    const Memory receiver = At(kStack, kBytesPushedByCall);
    code_.BeginStub(Stub::kFunctionPrototypeCall);
    a_.Move(kCallee, receiver);
    a_.Store(receiver, Special::kUndefined);
    a_.JumpIf(Equal(kArgumentCount, 0), moved);
    a_.Move(kIndex, 0);
    a_.Bind(next);
    a_.Move(kScratch, receiver.Plus(kWordSize).Indexed(kIndex, kWordShift));
    a_.Store(receiver.Indexed(kIndex, kWordShift), kScratch);
    a_.Add(kIndex, kIndex, 1);
    a_.JumpIf(Below(kIndex, kArgumentCount), next);
    a_.Subtract(kArgumentCount, kArgumentCount, 1);
    a_.Bind(moved);
    a_.LoadCallTarget();
    a_.Jump(VM_FIELD(kCalleeShared, SharedFunction, entry));
  }

  void CallBoundMethod() {
    code_.BeginStub(Stub::kCallBoundMethod);
    a_.JumpIf(HoldsCell(kNewTarget), code_.LabelOf(Stub::kCallNative));
    a_.Move(kCallee, VM_FIELD(kCallee, JSFunction, context));
    a_.Move(kScratch, ElementOf(kCallee, kBoundReceiver));
    a_.Store(At(kStack, kBytesPushedByCall), kScratch);
    a_.Move(kCallee, ElementOf(kCallee, kBoundTarget));
    a_.Move(kCalleeShared, VM_FIELD(kCallee, JSFunction, info));
    a_.Jump(VM_FIELD(kCalleeShared, SharedFunction, entry));
  }

  void CallRuntime() {
    static_assert(
        kValueRegisters.size() <= std::tuple_size_v<decltype(IsolateData::words_at_exit)> &&
        kDoubleRegisterCount <= std::tuple_size_v<decltype(IsolateData::doubles_at_exit)>);
    code_.BeginStub(Stub::kLeaveJit);
    for (size_t i = 0; i < kValueRegisters.size(); ++i) {
      a_.Store(VM_ISOLATE_FIELD(words_at_exit).Indexed(i, kWordShift), kValueRegisters[i]);
    }
    for (int i = 0; i < kDoubleRegisterCount; ++i) {
      a_.StoreDouble(VM_ISOLATE_FIELD(doubles_at_exit).Indexed(i, kWordShift), DoubleRegister(i));
    }
    a_.Move(kRoutine, RoutineSlot(Routine::kLeaveJitCode));
    a_.Move(kSecondForRoutine, 0);
    a_.Jump(code_.LabelOf(Stub::kCallRuntime));

    code_.BeginStub(Stub::kCallRuntime);
    a_.PushEmptyFrame();
    PrepareForCpp();
    // There is no receiver, so the first value pushed is where one would be.
    a_.LoadAddress(kFirstForRoutine, FrameSlot(FrameLayout::kReceiver));
    CallCpp(kRoutine);
    ReturnFromCpp();
  }

  void RememberSlot() {
    code_.BeginStub(Stub::kRememberSlot);
    const CodeLabel full = a_.NewNearLabel();
    const CodeLabel done = a_.NewNearLabel();
    a_.Move(kResult, VM_ISOLATE_FIELD(remembered_top));
    // A loop often stores into one variable again and again.
    a_.JumpIf(Equal(kFirstForRoutine, At(kResult, -static_cast<int32_t>(kWordSize))), done);
    a_.Store(At(kResult), kFirstForRoutine);
    a_.Add(kResult, kResult, kWordSize);
    a_.Store(VM_ISOLATE_FIELD(remembered_top), kResult);
    a_.JumpIf(AboveOrEqual(kResult, VM_ISOLATE_FIELD(remembered_limit)), full);
    a_.Bind(done);
    a_.Return();
    a_.Bind(full);
    a_.Move(kRoutine, RoutineSlot(Routine::kOnRememberedSlotsFull));
    a_.Jump(code_.LabelOf(Stub::kCallLeaf));
  }

  void CallLeaf() {
    // All that hold something and that C++ may change.
    std::vector<Reg> saved{kIndex, kExtra, kScratch, kBase};
    saved.insert(saved.end(), kValueRegisters.begin() + 1, kValueRegisters.end() - 1);
    const auto slot = [](size_t index) {
      return FrameSlot(FrameLayout::OffsetOf(static_cast<Register>(index)));
    };
    code_.BeginStub(Stub::kCallLeaf);
    a_.PushEmptyFrame(saved.size() + kDoubleRegisterCount);
    for (size_t i = 0; i < saved.size(); ++i) a_.Store(slot(i), saved[i]);
    for (int i = 0; i < kDoubleRegisterCount; ++i) {
      a_.StoreDouble(slot(saved.size() + i), DoubleRegister(i));
    }
    PrepareForCpp();
    CallCpp(kRoutine);
    for (size_t i = 0; i < saved.size(); ++i) a_.Move(saved[i], slot(i));
    for (int i = 0; i < kDoubleRegisterCount; ++i) {
      a_.LoadDouble(DoubleRegister(i), slot(saved.size() + i));
    }
    a_.PopFrameAndReturn();
  }

  StaticCodeBuilder& code_;
  MacroAssembler& a_;
  const CodeLabel return_to_cpp_ = a_.NewLabel();
};

}  // namespace

void EmitStubs(StaticCodeBuilder& code) { StubEmitter(code).EmitAll(); }

}  // namespace tickvm::js
