// Bytecodes that call.

#include "vm/code/frames.h"
#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kCalled{1}, kPassedReceiver{2};

}  // namespace

// All but kCalleeShared is as the calling convention wants it.
void Emitter::InvokeCallee(Types callee, std::optional<OperandIndex> seen) {
  if (callee == Types::kFunction) {
    a_.Move(kCalleeShared, VM_FIELD(kCallee, JSFunction, info));
  } else {
    a_.LoadCallTarget([&] {
      if (seen && !feedback().speculates) NoteCallee(*seen);
    });
  }
  Call(VM_FIELD(kCalleeShared, SharedFunction, entry));
}

// Notes the function that is called. For a built-in that has an inline form it also notes which
// that is, and kNumberCase if one of the first two arguments is no int32.
void Emitter::NoteCallee(OperandIndex seen) {
  const Memory builtin = VM_FIELD(kCalleeShared, SharedFunction, inline_builtin);
  const CodeLabel noted = a_.NewLabel();
  a_.JumpIf(NotEqual(builtin, InlineBuiltin::kNone), a_.Defer([=, this] {
    a_.Move(kScratch32, builtin);
    cases_.NoteHint(kScratch);
    // What `f.call()` calls is its receiver, and what a bound method calls is its target.
    static_assert(InlineBuiltin::kBoundMethod > InlineBuiltin::kFunctionCall);
    a_.JumpIf(AboveOrEqual(kScratch32, InlineBuiltin::kFunctionCall), a_.Defer([=, this] {
      const CodeLabel found = a_.NewLabel();
      a_.JumpIf(Equal(kScratch32, InlineBuiltin::kBoundMethod), a_.Defer([=, this] {
        a_.Move(kScratch, VM_FIELD(kCallee, JSFunction, context));
        a_.Move(kScratch, ElementOf(kScratch, kBoundTarget));
        a_.Jump(found);
      }));
      a_.Move(kScratch, At(kStack));
      a_.JumpIf(Not(HoldsCell(kScratch)), noted);
      a_.JumpIf(Not(HasType(kScratch, CellType::kFunction)), noted);
      a_.Bind(found);
      a_.Move(kScratch, VM_FIELD(kScratch, JSFunction, info));
      cases_.NoteTarget(seen, kScratch);
      a_.Jump(noted);
    }));
    cases_.NoteTarget(seen, kCalleeShared);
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
  cases_.NoteTarget(seen, kCalleeShared);
  a_.Bind(noted);
}

void Emitter::CallFunction(bool has_receiver) {
  const OperandIndex seen = OperandAt(has_receiver ? 3 : 2);
  const OperandIndex arguments = OperandAt(IndexOf(seen) + 1);
  const Source count = operands_.ListSize(arguments);
  if (TryInlineBuiltin(arguments, has_receiver) ||
      control_.TryInline({.callee = kCalled,
                          .receiver = has_receiver ? std::optional(kPassedReceiver) : std::nullopt,
                          .first_argument = EntryOf(arguments, 0),
                          .argument_count = count.value()})) {
    return Done();
  }
  const Types callee = TypesOf(kCalled);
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
  InvokeCallee(callee, seen);
  EndCall(count, 1);
  FinishWith(kResult);
}

void Emitter::CallForwarding() {
  constexpr OperandIndex kSeen{3};
  if (control_.TryInline(
          {.callee = kCalled, .receiver = kPassedReceiver, .argument_count = std::nullopt})) {
    return Done();
  }
  const Memory first = operands_.FirstArgument();
  const Source count = operands_.ArgumentCount();
  const CodeLabel next = a_.NewLabel();
  const CodeLabel pushed = a_.NewNearLabel();
  const Types callee = TypesOf(kCalled);
  a_.Move(kArgumentCount, count);
  a_.Negate(kIndex, kArgumentCount);
  a_.LoadAddress(kIndex, At(kStack).Indexed(kIndex, kWordShift));
  a_.JumpIf(Below(kIndex, VM_ISOLATE_FIELD(real_stack_limit)), Postpone());
  BeginCall(kArgumentCount, 1);
  a_.Move(kIndex, kArgumentCount);
  a_.JumpIf(Equal(kIndex, 0), pushed);
  a_.Bind(next);
  a_.Push(first.Indexed(-1, kWordShift).Indexed(kIndex, kWordShift));
  a_.Subtract(kIndex, kIndex, 1);
  a_.JumpIf(NotEqual(kIndex, 0), next);
  a_.Bind(pushed);
  PushOperand(kPassedReceiver);
  LoadBoxed(kCallee, kCalled);
  a_.LoadValue(kNewTarget, Value::Undefined());
  InvokeCallee(callee, kSeen);
  EndCall(count, 1);
  FinishWith(kResult);
  if (TryPostponed()) FinishSlowly(Routine::kThrowStackOverflow);
}

void Emitter::Construct() {
  constexpr OperandIndex kTarget{3}, kSeen{4}, kArguments{5};
  const Source count = operands_.ListSize(kArguments);
  if (control_.TryInline({.callee = kCalled,
                          .receiver = kPassedReceiver,
                          .new_target = kTarget,
                          .first_argument = EntryOf(kArguments, 0),
                          .argument_count = count.value()})) {
    return Done();
  }
  const Types callee = TypesOf(kCalled);
  BeginCall(count, 1);
  PushList(kArguments);
  PushOperand(kPassedReceiver);
  LoadBoxed(kCallee, kCalled);
  LoadBoxed(kNewTarget, kTarget);
  a_.Move(kArgumentCount.low32(), count);
  InvokeCallee(callee, kSeen);
  // The receiver is still pushed.
  a_.ChooseConstructed(At(kStack));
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
