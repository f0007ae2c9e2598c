// Bytecodes that call.

#include "vm/code/frames.h"
#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kCalled{1}, kPassedReceiver{2};

}  // namespace

// All but kCalleeShared is as the calling convention wants it.
void Emitter::InvokeCallee(Types callee) {
  const bool notes = !feedback().speculates && InfoOf(opcode_).signature.ends_with('L');
  if (callee == Types::kFunction) {
    a_.Move(kCalleeShared, VM_FIELD(kCallee, JSFunction, info));
  } else {
    a_.LoadCallTarget([&] {
      if (notes) NoteInlineBuiltin();
    });
  }
  Call(VM_FIELD(kCalleeShared, SharedFunction, entry));
}

// Notes which built-in is called, and kNumberCase if one of the first two arguments is no int32.
void Emitter::NoteInlineBuiltin() {
  const Memory builtin = VM_FIELD(kCalleeShared, SharedFunction, inline_builtin);
  const CodeLabel noted = a_.NewLabel();
  a_.JumpIf(NotEqual(builtin, InlineBuiltin::kNone), a_.Defer([=, this] {
    a_.Move(kScratch32, builtin);
    cases_.NoteHint(kScratch);
    const CodeLabel other = a_.NewLabel();
    for (int argument = 0; argument < 2; ++argument) {
      a_.JumpIf(Equal(kArgumentCount.low32(), argument), noted);
      a_.JumpIf(Not(HoldsInt32(At(kStack).Indexed(1 + argument, kWordShift))), other);
    }
    a_.Jump(noted);
    a_.Bind(other);
    cases_.Note(kNumberCase);
    a_.Jump(noted);
  }));
  a_.Bind(noted);
}

void Emitter::CallFunction(bool has_receiver) {
  const OperandIndex arguments = OperandAt(has_receiver ? 3 : 2);
  if (TryInlineBuiltin(arguments, has_receiver)) return Done();
  const Types callee = TypesOf(kCalled);
  const Source count = operands_.ListSize(arguments);
  BeginCall(count, 1);
  PushList(arguments);
  if (has_receiver) {
    PushOperand(kPassedReceiver);
  } else {
    a_.Push(Special::kUndefined);
  }
  LoadBoxed(kCallee, kCalled);
  a_.Move(kArgumentCount.low32(), count);
  a_.LoadValue(kNewTarget, Value::Undefined());
  InvokeCallee(callee);
  EndCall(count, 1);
  FinishWith(kResult);
}

void Emitter::CallForwarding() {
  const Memory count = FrameSlot(FrameLayout::kArgumentCount).As(Width::k32);
  const CodeLabel next = a_.NewLabel();
  const CodeLabel pushed = a_.NewNearLabel();
  const Types callee = TypesOf(kCalled);
  a_.Move(kArgumentCount.low32(), count);
  a_.Negate(kIndex, kArgumentCount);
  a_.LoadAddress(kIndex, At(kStack).Indexed(kIndex, kWordShift));
  a_.JumpIf(Below(kIndex, VM_ISOLATE_FIELD(real_stack_limit)), Postpone());
  BeginCall(kArgumentCount, 1);
  a_.Move(kIndex, kArgumentCount);
  a_.JumpIf(Equal(kIndex, 0), pushed);
  a_.Bind(next);
  a_.Push(FrameSlot(FrameLayout::kFirstArgument - kWordSize).Indexed(kIndex, kWordShift));
  a_.Subtract(kIndex, kIndex, 1);
  a_.JumpIf(NotEqual(kIndex, 0), next);
  a_.Bind(pushed);
  PushOperand(kPassedReceiver);
  LoadBoxed(kCallee, kCalled);
  a_.LoadValue(kNewTarget, Value::Undefined());
  InvokeCallee(callee);
  EndCall(count, 1);
  FinishWith(kResult);
  if (TryPostponed()) FinishSlowly(Routine::kThrowStackOverflow);
}

void Emitter::Construct() {
  constexpr OperandIndex kTarget{3}, kArguments{4};
  const Types callee = TypesOf(kCalled);
  const Source count = operands_.ListSize(kArguments);
  const CodeLabel chosen = a_.NewNearLabel();
  const CodeLabel primitive = a_.NewNearLabel();
  BeginCall(count, 1);
  PushList(kArguments);
  PushOperand(kPassedReceiver);
  LoadBoxed(kCallee, kCalled);
  LoadBoxed(kNewTarget, kTarget);
  a_.Move(kArgumentCount.low32(), count);
  InvokeCallee(callee);
  // Unless the constructor returns an object, the result is its receiver, which is still pushed.
  a_.JumpIf(Not(HoldsCell(kResult)), primitive);
  a_.JumpIf(IsObjectCell(kResult), chosen);
  a_.Bind(primitive);
  a_.Move(kResult, At(kStack));
  a_.Bind(chosen);
  EndCall(count, 1);
  FinishWith(kResult, Types::kObject);
}

void Emitter::CallRuntime() {
  constexpr OperandIndex kDistance{1}, kArguments{2};
  const Source distance = Int32OrConstant(kDistance);
  const Source count = operands_.ListSize(kArguments);
  const Memory origin = RoutineSlot(Routine::kRuntimeFunctionOrigin);
  BeginCall(count, 0);
  PushList(kArguments);
  if (distance.is_constant()) {
    a_.Add(kRoutine, origin, distance);
  } else {
    a_.SignExtend(kRoutine, distance);
    a_.Add(kRoutine, kRoutine, origin);
  }
  a_.Move(kSecondForRoutine.low32(), count);
  Call(StubSlot(Stub::kCallRuntime));
  EndCall(count, 0);
  FinishWith(kResult);
}

}  // namespace tickvm::js
