// Bytecodes that move values between registers, the frame and contexts.

#include "vm/code/frames.h"
#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kInput{1};

}  // namespace

void Emitter::Move() {
  CopyToResult(kInput);
  Done();
}

void Emitter::LoadSpecial() {
  const Source bits = Int32OrConstant(kInput);
  if (!bits.is_constant()) return FinishWith(bits.reg().whole());
  SetConstant(Value(static_cast<Special>(bits.value())));
  Done();
}

void Emitter::LoadConstant() {
  if (const std::optional<Value> constant = ConstantOf(kInput)) {
    SetConstant(*constant);
    return Done();
  }
  a_.Move(kResult, operands_.Pinned(kInput));
  FinishWith(kResult);
}

void Emitter::LoadFrameSlot(int offset, Types types) {
  if (const std::optional<OperandIndex> held = operands_.FrameOperand(offset)) {
    CopyToResult(*held);
    return Done();
  }
  a_.Move(kResult, FrameSlot(offset));
  FinishWith(kResult, types);
}

void Emitter::LoadSloppyThis() {
  const Memory receiver = FrameSlot(FrameLayout::kReceiver);
  const std::optional<OperandIndex> held = operands_.FrameOperand(FrameLayout::kReceiver);
  if (held && (Is(*held, Types::kObject) || Try(kFastCase))) {
    if (!Is(*held, Types::kObject)) Object(*held);
    CopyToResult(*held);
    return Done();
  }
  if (Try(kFastCase)) {
    a_.Move(kResult, receiver);
    a_.JumpUnlessObject(kResult, Miss());
    FinishWith(kResult, Types::kObject);
  }
  if (Try(kReferenceCase, kEveryCase)) {
    const CodeLabel loaded = a_.NewLabel();
    const CodeLabel primitive = a_.Defer([=, this] {
      a_.Move(kFirstForRoutine, kResult);
      CallLeaf(Routine::kReceiverAsObject);
      a_.Jump(loaded);
    });
    a_.Move(kResult, held ? Source(Boxed(*held)) : receiver);
    a_.MoveIf(Equal(kResult, Special::kUndefined), kResult,
              IntrinsicSlot(Intrinsic::kGlobalObject));
    a_.JumpUnlessObject(kResult, primitive);
    a_.Bind(loaded);
    FinishWith(kResult, Types::kObject);
  }
}

void Emitter::LoadClosureContext() {
  if (const std::optional<OperandIndex> callee = operands_.FrameOperand(FrameLayout::kCallee)) {
    if (const std::optional<Value> closure = ConstantOf(*callee)) {
      SetConstant(closure->As<JSFunction>()->context);
      return Done();
    }
    const Variable context{Variable::Kind::kInlineSlot, 0, offsetof(JSFunction, context)};
    if (operands_.TryRecall(*callee, context)) return Done();
    LoadBoxed(kResult, *callee);
  } else {
    a_.Move(kResult, FrameSlot(FrameLayout::kCallee));
  }
  a_.Move(kResult, VM_FIELD(kResult, JSFunction, context));
  FinishWith(kResult);
}

void Emitter::LoadArgumentCount() {
  if (operands_.FrameOperand(FrameLayout::kArgumentCount)) {
    return LoadFrameSlot(FrameLayout::kArgumentCount, Types::kInt32);
  }
  a_.Move(kResult, operands_.ArgumentCount());
  SetInt32(kResult);
  Done();
}

void Emitter::LoadArgument() {
  if (const std::optional<Value> which = ConstantOf(kInput);
      which && which->IsInt32() && static_cast<uint32_t>(which->AsInt32()) < UINT8_MAX) {
    const int offset = FrameLayout::kFirstArgument + which->AsInt32() * static_cast<int>(kWordSize);
    if (operands_.FrameOperand(offset)) return LoadFrameSlot(offset, Types::kAny);
  }
  const Memory first = operands_.FirstArgument();
  const Reg index = Boxed(kInput);
  const CodeLabel loaded = a_.NewNearLabel();
  a_.LoadValue(kResult, Value::Hole());
  // Whatever is no int32, or is negative, comes out larger than any count.
  a_.Subtract(kIndex, index, kNumberTag);
  a_.JumpIf(AboveOrEqual(kIndex, operands_.ArgumentCount()), loaded);
  a_.Move(kResult, first.Indexed(kIndex, kWordShift));
  a_.Bind(loaded);
  FinishWith(kResult);
}

Reg Emitter::OuterContext(OperandIndex context, OperandIndex depth) {
  Reg current = Boxed(context);
  const Source steps = Int32OrConstant(depth);
  if (steps.is_constant()) {
    for (int step = 0; step < steps.value(); ++step) {
      a_.Move(kExtra, ElementOf(current, kContextParentIndex));
      current = kExtra;
    }
    return current;
  }
  const CodeLabel found = a_.NewLabel();
  a_.Move(kExtra, current);
  a_.JumpIf(NotEqual(steps, 0), a_.Defer([=, this] {
    const CodeLabel next = a_.NewLabel();
    a_.Move(kIndex32, steps);
    a_.Bind(next);
    a_.Move(kExtra, ElementOf(kExtra, kContextParentIndex));
    a_.Subtract(kIndex32, kIndex, 1);
    a_.JumpIf(NotEqual(kIndex32, 0), next);
    a_.Jump(found);
  }));
  a_.Bind(found);
  return kExtra;
}

Variable Emitter::ContextSlot(OperandIndex depth, OperandIndex slot) const {
  return {Variable::Kind::kContextSlot, ConstantOf(depth)->AsInt32(), ConstantOf(slot)->AsInt32()};
}

void Emitter::LoadSlot() {
  constexpr OperandIndex kContext{1}, kDepth{2}, kSlot{3};
  if (feedback().speculates && operands_.TryRecall(kContext, ContextSlot(kDepth, kSlot))) {
    return Done();
  }
  const Reg context = OuterContext(kContext, kDepth);
  const Memory variable = ElementOf(context, Int32OrConstant(kSlot), kContextFirstSlotIndex);
  if (const std::optional<Value> known = ConstantOf(kContext); known && known->IsCell()) {
    const Variable slot = ContextSlot(kDepth, kSlot);
    const FixedArray* scope = known->As<FixedArray>();
    for (int i = 0; i < slot.depth; ++i) scope = scope->get(kContextParentIndex).As<FixedArray>();
    if (TryBetOnClosure(variable, scope->get(kContextFirstSlotIndex + slot.which), scope)) {
      return Done();
    }
  }
  const Reg value = operands_.ResultRegister({kContext});
  a_.Move(value, variable);
  FinishWith(value);
}

void Emitter::StoreSlot() {
  constexpr OperandIndex kContext{0}, kDepth{1}, kSlot{2}, kValue{3};
  const Reg value = Boxed(kValue);
  const Reg context = OuterContext(kContext, kDepth);
  const Memory slot = ElementOf(context, Int32OrConstant(kSlot), kContextFirstSlotIndex);
  if (operands_.FactsOf(kContext).is_young && ConstantOf(kDepth) == Value::Int32(0)) {
    a_.Store(slot, value);
  } else {
    StoreField(context, slot, value, TypesOf(kValue));
  }
  if (feedback().speculates) operands_.NoteStore(kContext, ContextSlot(kDepth, kSlot), kValue);
  Done();
}

void Emitter::CheckInitialized() {
  constexpr OperandIndex kVariable{0};
  if (!Is(kVariable, Types::kInitialized)) {
    const Reg value = Boxed(kVariable);
    a_.JumpIf(HoldsHole(value), Postpone());
    Learn(kVariable, Types::kInitialized);
  }
  Done();
  if (TryPostponed()) FinishSlowly(Routine::kThrowUninitialized);
}

void Emitter::LoadPrototype() {
  a_.LoadPrototypeOf(kResult, Boxed(kInput));
  a_.LoadValue(kIndex, Value::Null());
  a_.MoveIf(HoldsHole(kResult), kResult, kIndex);
  FinishWith(kResult, Types::kObject | Types::kNullish);
}

void Emitter::ToKey() {
  if (Try(kFastCase)) {
    if (Overlap(TypesOf(kInput), Types::kObject)) {
      const Reg key = Boxed(kInput);
      const CodeLabel primitive = a_.NewNearLabel();
      a_.JumpIf(Not(HoldsCell(key)), primitive);
      a_.JumpIf(IsObjectCell(key), Miss());
      a_.Bind(primitive);
    }
    CopyToResult(kInput);
    Done();
  }
  if (TryLast()) FinishSlowly(Routine::kToKey);
}

void Emitter::Catch() {
  a_.Move(kResult, VM_ISOLATE_FIELD(pending_exception));
  a_.Store(VM_ISOLATE_FIELD(pending_exception), Special::kHole);
  FinishWith(kResult, Types::kInitialized);
}

void Emitter::CopyRegisters(Routine direction) {
  constexpr OperandIndex kArray{0};
  operands_.SyncFrame();
  LoadBoxed(kSecondForRoutine, kArray);
  a_.Move(kFirstForRoutine, kFrame);
  CallLeaf(direction);
  // The array's own register has just been overwritten with the rest.
  if (direction == Routine::kRestoreRegisters) SetResult(kSecondForRoutine);
  Done();
}

}  // namespace tickvm::js
