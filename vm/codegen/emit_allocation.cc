// Bytecodes that make cells. A new cell is young, so filling it needs no write barrier.

#include "vm/codegen/emitter.h"
#include "vm/objects/array.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {
namespace {

template <typename T>
constexpr int kWordsOf = sizeof(T) / kWordSize;

}  // namespace

void Emitter::Allocate(int fixed_words, const Source& words, CodeLabel full, Routine sample) {
  const CodeLabel again = a_.NewLabel();
  a_.Bind(again);
  a_.Allocate(fixed_words, words, a_.Defer([=, this] {
    a_.Move(kFirstForRoutine, kBase);
    CallLeaf(sample);
    a_.JumpIf(ReturnedTrue(), again);
    a_.Jump(full);
  }));
}

void Emitter::FinishWithNew(ValueFacts facts) {
  facts.is_young = true;
  SetResult(kResult, facts.types);
  LearnOfResult(facts);
  Done();
}

void Emitter::NewContext() {
  constexpr OperandIndex kParent{1}, kSlotCount{2};
  constexpr int kFixedWords = kWordsOf<FixedArray> + kContextFirstSlotIndex;
  // A larger cell's header does not hold its size.
  constexpr int kMostSlots = Cell::kVariableSize - kFixedWords - 1;
  const Reg parent = Boxed(kParent);
  const Source slots = Int32OrConstant(kSlotCount);
  if (!slots.is_constant()) {
    a_.JumpIf(Above(slots, kMostSlots), Postpone());
  } else if (slots.value() > kMostSlots) {
    a_.Jump(Postpone());
  }
  Allocate(kFixedWords, slots, Postpone());
  a_.FillWithHoles(kFixedWords, slots);
  a_.InitializeFixedArray(0, kContextFirstSlotIndex, slots);
  a_.Store(ElementOf(kResult, kContextParentIndex), parent);
  FinishWithNew({Types::kInternal});
  if (TryPostponed()) FinishSlowly(Routine::kNewContext);
}

void Emitter::NewClosure() {
  constexpr OperandIndex kShared{1}, kContext{2};
  const Reg context = Boxed(kContext);
  Allocate(kWordsOf<JSFunction>, 0, Postpone());
  a_.Move(kExtra, operands_.Pinned(kShared));
  a_.Move(kIndex, VM_FIELD(kExtra, SharedFunction, closure_header));
  a_.Store(At(kResult), kIndex);
  a_.InitializeEmptyStorage();
  a_.Store(VM_FIELD(kResult, JSFunction, info), kExtra);
  a_.Store(VM_FIELD(kResult, JSFunction, context), context);
  a_.Store(VM_FIELD(kResult, JSFunction, prototype_property), Special::kHole);
  a_.Store(VM_FIELD(kResult, JSFunction, instance_shape), Special::kHole);
  const std::optional<Value> info = ConstantOf(kShared);
  FinishWithNew({.types = Types::kFunction,
                 .function = info ? static_cast<SharedFunction*>(info->AsCell()) : nullptr});
  if (TryPostponed()) FinishSlowly(Routine::kNewClosure);
}

void Emitter::NewObject() {
  constexpr OperandIndex kShape{1}, kValues{2};
  const std::optional<Value> shape = ConstantOf(kShape);
  if (shape && operands_.TrySetVirtual(*static_cast<Shape*>(shape->AsCell()), kValues))
    return Done();
  const Source count = ListSize(kValues, kIndex);
  Allocate(kWordsOf<JSObject>, count, Postpone());
  // The low half of a shape's address is its id.
  a_.Move(kExtra, operands_.Pinned(kShape));
  a_.Store(ShapeIdOf(kResult), kExtra);
  a_.InitializeHeader(0, CellType::kObject, kWordsOf<JSObject>, count);
  a_.InitializeEmptyStorage();
  operands_.ForEachListed(kValues, [this](Reg value, const Source& index) {
    a_.Store(At(kResult, sizeof(JSObject)).Indexed(index, kWordShift), value);
  });
  FinishWithNew(
      {.types = Types::kOtherObject, .shape = shape ? OffsetOfPinned(shape->AsCell()) : ShapeId{}});
  if (TryPostponed()) FinishSlowly(Routine::kNewObject);
}

// The elements follow the array in the same allocation.
void Emitter::NewArray(bool empty) {
  constexpr OperandIndex kValues{1};
  constexpr int kFixedWords = kWordsOf<JSArray> + kWordsOf<FixedArray>;
  if (!empty && operands_.TrySetVirtualArray(kValues)) return Done();
  const Source capacity = empty ? slow::kEmptyArrayCapacity : ListSize(kValues, kIndex);
  Allocate(kFixedWords, capacity, Postpone(), Routine::kSampleArray);
  if (empty) a_.FillWithHoles(kFixedWords, capacity);
  a_.Move(kExtra, VM_ISOLATE_FIELD(array_shape));
  a_.Store(ShapeIdOf(kResult), kExtra);
  a_.InitializeHeader(0, CellType::kArray, kWordsOf<JSArray>, 0);
  a_.Move(kExtra, VM_ISOLATE_FIELD(empty_fixed_array));
  a_.Store(VM_FIELD(kResult, JSObject, overflow), kExtra);
  a_.Add(kExtra, kResult, sizeof(JSArray));
  a_.Store(VM_FIELD(kResult, JSObject, elements), kExtra);
  a_.InitializeFixedArray(sizeof(JSArray), 0, capacity);
  a_.Store(VM_FIELD(kResult, JSArray, length), empty ? 0 : capacity);
  if (!empty) {
    operands_.ForEachListed(kValues, [this](Reg value, const Source& index) {
      a_.Store(ElementOf(kExtra, index), value);
    });
  }
  FinishWithNew(ValueFacts::OfCell(CellType::kArray));
  if (TryPostponed()) FinishSlowly(Routine::kNewArray);
}

// Puts in kResult an empty plain object of the known shape, or else of the one in kExtra.
void Emitter::AllocateInstance(const Shape* known) {
  const Source capacity = known != nullptr ? Source(known->inline_capacity) : kIndex32;
  if (known == nullptr) a_.Move(kIndex32, VM_FIELD(kExtra, Shape, inline_capacity));
  Allocate(kWordsOf<JSObject>, capacity, Postpone());
  a_.FillWithHoles(kWordsOf<JSObject>, capacity);
  a_.Store(ShapeIdOf(kResult), known != nullptr ? Source(known->id()) : kExtra);
  a_.InitializeHeader(0, CellType::kObject, kWordsOf<JSObject>, capacity);
  a_.InitializeEmptyStorage();
}

void Emitter::NewEmptyObject() {
  a_.Move(kExtra, VM_ISOLATE_FIELD(plain_object_shape));
  AllocateInstance();
  FinishWithNew({Types::kOtherObject});
  if (TryPostponed()) FinishSlowly(Routine::kNewEmptyObject);
}

void Emitter::NewThis() {
  constexpr OperandIndex kConstructor{1}, kTarget{2}, kSeen{3};
  // Only these two kinds of constructor are handed their receiver; the others make their own.
  const Memory kind = VM_FIELD(kResult, SharedFunction, kind);
  const Condition is_plain = Equal(kind, ClosureKind::kNormal);
  const Condition is_base_class = Equal(kind, ClosureKind::kBaseConstructor);
  if (Try(kFastCase)) {
    const Reg callee = CellOfType(kConstructor, CellType::kFunction);
    const Reg new_target = CellOfType(kTarget, CellType::kFunction);
    if (const SharedFunction* const info = operands_.FactsOf(kConstructor).function;
        info == nullptr ||
        (info->kind != ClosureKind::kNormal && info->kind != ClosureKind::kBaseConstructor)) {
      const CodeLabel miss = Miss();
      const CodeLabel takes_receiver = a_.NewNearLabel();
      a_.Move(kResult, VM_FIELD(callee, JSFunction, info));
      a_.JumpIf(is_plain, takes_receiver);
      a_.JumpIf(Not(is_base_class), miss);
      a_.Bind(takes_receiver);
    }
    const Memory instance_shape = VM_FIELD(new_target, JSFunction, instance_shape);
    const auto* const known = static_cast<const Shape*>(feedback().target);
    if (known != nullptr) {
      a_.JumpIf(NotEqual(instance_shape.As(Width::k32), known->id()), Miss());
    } else {
      a_.Move(kExtra, instance_shape);
      a_.JumpIf(HoldsHole(kExtra), Miss());
      a_.JumpIf(NotEqual(VM_FIELD(kExtra, Shape, constructions_left), 0), Miss());
      cases_.NoteTarget(kSeen, kExtra);
    }
    if (known != nullptr && operands_.TrySetVirtual(*known, std::nullopt)) return Done();
    AllocateInstance(known);
    FinishWithNew(
        {.types = Types::kOtherObject, .shape = known != nullptr ? known->id() : ShapeId{}});
  }
  if (Try(kReferenceCase)) {
    const Reg callee = CellOfType(kConstructor, CellType::kFunction);
    a_.JumpIf(NoBits(FlagsOf(callee), JSObject::kConstructor), Miss());
    a_.Move(kResult, VM_FIELD(callee, JSFunction, info));
    a_.JumpIf(is_plain, Miss());
    a_.JumpIf(is_base_class, Miss());
    SetConstant(Value::Undefined());
    Done();
  }
  if (TryLast(kNoCase)) FinishSlowly(Routine::kNewThis);
}

}  // namespace tickvm::js
