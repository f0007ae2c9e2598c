// Bytecodes that make cells. A new cell is young, so filling it needs no write barrier.

#include "vm/codegen/x64/emitter.h"
#include "vm/objects/array.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {
namespace {

template <typename T>
constexpr int kWordsOf = sizeof(T) / kWordSize;

}  // namespace

void Emitter::NewContext() {
  constexpr int kFixedWords = kWordsOf<FixedArray> + kContextFirstSlotIndex;
  const Gp parent = tier_.Boxed(1);
  const Quantity slots = Int32OrConstant(2);
  // A larger cell's header does not hold its size.
  constexpr int kMostSlots = Cell::kVariableSize - kFixedWords - 1;
  if (!slots.constant) {
    a_.cmp(slots.reg, kMostSlots);
    a_.ja(tier_.Postpone());
  } else if (*slots.constant > kMostSlots) {
    a_.jmp(tier_.Postpone());
  }
  a_.Allocate(slots, kFixedWords, tier_.Postpone());
  a_.FillWithHoles(slots, kFixedWords, kFixedWords);
  a_.InitializeFixedArray(0, slots, kContextFirstSlotIndex);
  a_.mov(ElementOf(rax, kContextParentIndex), parent);
  FinishWith(rax, Types::kInternal);
  if (tier_.TryRare()) FinishSlowly(slow::NewContext);
}

void Emitter::NewClosure() {
  const Gp context = tier_.Boxed(2);
  a_.Allocate(0, kWordsOf<JSFunction>, tier_.Postpone());
  a_.mov(rdx, tier_.Pinned(1));
  a_.mov(rcx, VM_FIELD(rdx, SharedFunction, closure_header));
  a_.mov(ptr(rax), rcx);
  a_.InitializeEmptyStorage();
  a_.mov(VM_FIELD(rax, JSFunction, info), rdx);
  a_.mov(VM_FIELD(rax, JSFunction, context), context);
  a_.mov(VM_FIELD(rax, JSFunction, prototype_property), 0);
  a_.mov(VM_FIELD(rax, JSFunction, instance_shape), 0);
  FinishWith(rax, Types::kFunction);
  if (tier_.TryRare()) FinishSlowly(slow::NewClosure);
}

void Emitter::NewObject() {
  const Quantity count = tier_.ListSize(2, rcx);
  a_.Allocate(count, kWordsOf<JSObject>, tier_.Postpone());
  // The low half of a shape's address is its id.
  a_.mov(rdx, tier_.Pinned(1));
  a_.mov(VM_FIELD(rax, Cell, shape_id), edx);
  a_.InitializeHeader(0, CellType::kObject, count, kWordsOf<JSObject>);
  a_.InitializeEmptyStorage();
  tier_.ForEachListed(2, [this](const Gp& value, const Quantity& index) {
    a_.mov(index.From(rax, 3, sizeof(JSObject)), value);
  });
  FinishWith(rax, Types::kOtherObject);
  if (tier_.TryRare()) FinishSlowly(slow::NewObject);
}

// The elements follow the array in the same allocation.
void Emitter::NewArray(bool empty) {
  constexpr int kFixedWords = kWordsOf<JSArray> + kWordsOf<FixedArray>;
  const Quantity capacity = empty ? slow::kEmptyArrayCapacity : tier_.ListSize(1, rcx);
  a_.Allocate(capacity, kFixedWords, tier_.Postpone());
  if (empty) a_.FillWithHoles(capacity, kFixedWords, kFixedWords);
  a_.mov(rdx, VM_ISOLATE_FIELD(array_shape));
  a_.mov(VM_FIELD(rax, Cell, shape_id), edx);
  a_.InitializeHeader(0, CellType::kArray, 0, kWordsOf<JSArray>);
  a_.mov(rdx, VM_ISOLATE_FIELD(empty_fixed_array));
  a_.mov(VM_FIELD(rax, JSObject, overflow), rdx);
  a_.lea(rdx, ptr(rax, sizeof(JSArray)));
  a_.mov(VM_FIELD(rax, JSObject, elements), rdx);
  a_.InitializeFixedArray(sizeof(JSArray), capacity, 0);
  a_.Load(ecx, empty ? 0 : capacity);
  a_.mov(VM_FIELD(rax, JSArray, length), rcx);
  if (!empty) {
    tier_.ForEachListed(1, [this](const Gp& value, const Quantity& index) {
      a_.mov(ElementOf(rdx, index), value);
    });
  }
  FinishWith(rax, Types::kOtherObject);
  if (tier_.TryRare()) FinishSlowly(slow::NewArray);
}

// Puts an empty plain object of the shape in rdx in rax.
void Emitter::AllocateInstance() {
  a_.movzx(ecx, VM_FIELD(rdx, Shape, inline_capacity));
  a_.Allocate(rcx, kWordsOf<JSObject>, tier_.Postpone());
  a_.FillWithHoles(rcx, kWordsOf<JSObject>, kWordsOf<JSObject>);
  a_.mov(VM_FIELD(rax, Cell, shape_id), edx);
  a_.InitializeHeader(0, CellType::kObject, rcx, kWordsOf<JSObject>);
  a_.InitializeEmptyStorage();
}

void Emitter::NewEmptyObject() {
  a_.mov(rdx, VM_ISOLATE_FIELD(plain_object_shape));
  AllocateInstance();
  FinishWith(rax, Types::kOtherObject);
  if (tier_.TryRare()) FinishSlowly(slow::NewEmptyObject);
}

void Emitter::NewThis() {
  // Leaves the flags at "equal" for a constructor that is handed its receiver.
  const auto test_kind = [this](const Gp& callee) {
    const CodeLabel tested = a_.newLabel();
    a_.mov(rax, VM_FIELD(callee, JSFunction, info));
    a_.cmp(VM_FIELD(rax, SharedFunction, kind), ClosureKind::kNormal);
    a_.short_().je(tested);
    a_.cmp(VM_FIELD(rax, SharedFunction, kind), ClosureKind::kBaseConstructor);
    a_.bind(tested);
  };
  if (tier_.Try(kFastCase)) {
    const Gp callee = CellOfType(1, CellType::kFunction);
    const Gp new_target = CellOfType(2, CellType::kFunction);
    test_kind(callee);
    a_.jne(tier_.Miss());
    a_.mov(rdx, VM_FIELD(new_target, JSFunction, instance_shape));
    a_.JumpIfHole(rdx, tier_.Miss());
    a_.cmp(VM_FIELD(rdx, Shape, constructions_left), 0);
    a_.jne(tier_.Miss());
    AllocateInstance();
    FinishWith(rax, Types::kOtherObject);
  }
  if (tier_.Try(kReferenceCase)) {
    const Gp callee = CellOfType(1, CellType::kFunction);
    a_.test(a_.FlagsOf(callee), JSObject::kConstructor);
    a_.jz(tier_.Miss());
    test_kind(callee);
    a_.je(tier_.Miss());
    tier_.SetConstant(Value::Undefined());
    tier_.Done();
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow::NewThis);
}

}  // namespace tickvm::js
