// Bytecodes that reach the elements of objects, typed arrays and strings.

#include <array>
#include <limits>

#include "vm/codegen/element_types.h"
#include "vm/codegen/emitter.h"
#include "vm/objects/array.h"
#include "vm/runtime/for_in.h"

namespace tickvm::js {

// Unless an absent element reads as undefined and can simply be added.
void Emitter::JumpIfHolesMatter(Reg object, CodeLabel target) {
  a_.JumpIf(AnyBits(FlagsOf(object), JSObject::kGuardedElements), target);
  a_.JumpIf(NotEqual(VM_ISOLATE_FIELD(prototypes_have_elements), 0), target);
}

// Leaves the elements in kBase.
void Emitter::LoadDenseElement(Reg object, CodeLabel absent, const Source& index, Reg to) {
  a_.Move(kBase, VM_FIELD(object, JSObject, elements));
  a_.JumpIf(BelowOrEqual(VM_FIELD(kBase, FixedArray, length), index), absent);
  a_.Move(to, ElementOf(kBase, index));
  a_.JumpIf(HoldsHole(to), absent);
}

void Emitter::FinishWithDenseElement(OperandIndex holder, OperandIndex key) {
  const Reg object = Object(holder);
  const Source index = Index(key);
  const Reg element = operands_.ResultRegister({});
  LoadDenseElement(object, Miss(), index, element);
  FinishWith(element, Types::kInitialized);
}

// Stores an element that may be new, where holes do not matter.
void Emitter::AddElement(Reg object, Reg value, Types types, bool is_array) {
  const CodeLabel load = a_.NewLabel();
  const CodeLabel store = a_.NewNearLabel();
  const CodeLabel grow = a_.Defer([=, this, miss = Miss()] {
    a_.Move(kFirstForRoutine, object);
    a_.Move(kSecondForRoutine.low32(), kIndex);
    CallLeaf(Routine::kGrowElements);
    a_.JumpIf(ReturnedTrue(), load);
    a_.Jump(miss);
  });
  a_.Bind(load);
  a_.Move(kBase, VM_FIELD(object, JSObject, elements));
  a_.JumpIf(AboveOrEqual(kIndex, VM_FIELD(kBase, FixedArray, length)), grow);
  if (!is_array) {
    a_.JumpIf(Not(HasType(object, CellType::kArray)), store);
    a_.JumpIf(Below(kIndex, VM_FIELD(object, JSArray, length)), store);
  }
  a_.Add(kResult32, kIndex, 1);
  a_.Store(VM_FIELD(object, JSArray, length), kResult);
  a_.Bind(store);
  StoreField(kBase, ElementOf(kBase, kIndex), value, types);
}

// For an element that is there, of a typed array that holds numbers. Each arm ends the case.
void Emitter::ForTypedArray(OperandIndex array, OperandIndex index,
                            absl::FunctionRef<void(CellType, const Memory&)> emit) {
  using enum CellType;
  static constexpr std::array kTypes{
      static_cast<int>(kUint8Array),       static_cast<int>(kInt32Array),
      static_cast<int>(kFloat64Array),     static_cast<int>(kFloat32Array),
      static_cast<int>(kUint16Array),      static_cast<int>(kUint32Array),
      static_cast<int>(kInt16Array),       static_cast<int>(kInt8Array),
      static_cast<int>(kUint8ClampedArray)};
  const std::optional<uint8_t> hint = feedback().hint;
  const Reg cell = hint ? CellOfType(array, static_cast<CellType>(*hint)) : AnyCell(array);
  if (!hint) {
    constexpr int kLast = static_cast<int>(kFloat64Array) - static_cast<int>(kFirstTypedArray);
    a_.Move(kExtra32, TypeOf(cell));
    a_.Subtract(kResult32, kExtra, kFirstTypedArray);
    a_.JumpIf(Above(kResult32, kLast), Miss());
    cases_.NoteHint(kExtra);
  }
  Source at = Index(index);
  if (!at.is_constant()) {
    // Sign extension puts a negative index past the end of even the longest array.
    a_.SignExtend(kIndex, at.reg().low32());
    at = kIndex;
  }
  a_.JumpIf(BelowOrEqual(VM_FIELD(cell, JSTypedArray, length), at), Miss());
  a_.Move(kBase, VM_FIELD(cell, JSTypedArray, data));
  Select(hint ? Source(*hint) : kExtra, kTypes, [&](int choice) {
    const auto type = static_cast<CellType>(choice);
    const Width width = ElementWidth(type);
    emit(type, At(kBase, 0, width).Indexed(at, static_cast<int>(width)));
    Done();
  });
}

void Emitter::LoadTypedElement(CellType type, const Memory& element) {
  if (HoldsFloats(type)) {
    // Some NaNs would be boxed as other values.
    const CodeLabel pure = a_.NewLabel();
    const DoubleCondition is_nan{kDoubleResult, DoubleTest::kEitherIsNan, kDoubleResult};
    a_.LoadDouble(kDoubleResult, element);
    a_.JumpIf(is_nan, a_.Defer([=, this] {
      a_.LoadDouble(kDoubleResult, std::numeric_limits<double>::quiet_NaN(), kResult);
      a_.Jump(pure);
    }));
    a_.Bind(pure);
    return SetDouble(kDoubleResult);
  }
  const Reg number = operands_.ResultRegister({});
  if (type == CellType::kInt8Array || type == CellType::kInt16Array) {
    a_.SignExtend(number.low32(), element);
  } else {
    a_.Move(number.low32(), element);
  }
  type == CellType::kUint32Array ? SetUint32(number) : SetInt32(number);
}

void Emitter::StoreTypedElement(CellType type, const Memory& element, OperandIndex value) {
  if (HoldsFloats(type)) return a_.StoreDouble(element, Double(value));
  if (type != CellType::kUint8ClampedArray && Is(value, Types::kInt32)) {
    return a_.Store(element, Int32(value));
  }
  if (type == CellType::kUint8ClampedArray) {
    a_.ClampToByte(kResult, Double(value));
  } else {
    LoadTruncated(kResult, value);
  }
  a_.Store(element, kResult);
}

void Emitter::GetKeyed() {
  constexpr OperandIndex kObject{1}, kKey{2};
  if (operands_.TryVirtualElement(kObject, kKey, std::nullopt)) return Done();
  if (Try(kFastCase)) FinishWithDenseElement(kObject, kKey);
  if (Try(kTypedArrayCase)) {
    ForTypedArray(kObject, kKey, [this](CellType type, const Memory& element) {
      LoadTypedElement(type, element);
    });
  }
  if (Try(kHoleCase, kFastCase)) {
    const Reg object = Object(kObject);
    LoadIndex(kKey);
    const CodeLabel loaded = a_.NewLabel();
    LoadDenseElement(object, a_.Defer([=, this, miss = Miss()] {
      a_.JumpIf(Less(kIndex32, 0), miss);
      JumpIfHolesMatter(object, miss);
      a_.LoadValue(kResult, Value::Undefined());
      a_.Jump(loaded);
    }));
    a_.Bind(loaded);
    FinishWith(kResult, Types::kInitialized);
  }
  if (Try(kStringCase)) {
    const Reg string = CellOfType(kObject, CellType::kString);
    LoadIndex(kKey);
    LoadCodeUnit(string, Miss());
    LoadStringOfCodeUnit();
    FinishWith(kResult, Types::kString);
  }
  if (TryUnlessJit()) {
    const Reg object = AnyCell(kObject);
    LoadLikelyKey(Boxed(kKey));
    ProbeSharedCache(object, kBase, AccessMode::kLoad, Miss());
    LoadProbed(object, kObject);
  }
  if (TryLast()) FinishSlowly(Routine::kGetKeyed);
}

void Emitter::GetIfPresent() {
  if (Try(kFastCase)) FinishWithDenseElement(OperandAt(1), OperandAt(2));
  if (TryLast()) FinishSlowly(Routine::kGetIfPresent);
}

void Emitter::SetKeyed() {
  constexpr OperandIndex kObject{0}, kKey{1}, kValue{2}, kMode{3};
  if (Try(kFastCase)) {
    const Reg object = Object(kObject);
    const Reg value = Boxed(kValue);
    const Source index = Index(kKey);
    a_.JumpIf(AnyBits(FlagsOf(object), JSObject::kFrozen), Miss());
    LoadDenseElement(object, Miss(), index);
    StoreField(kBase, ElementOf(kBase, index), value, TypesOf(kValue));
    Done();
  }
  if (Try(kTypedArrayCase)) {
    ForTypedArray(kObject, kKey, [&](CellType type, const Memory& element) {
      StoreTypedElement(type, element, kValue);
    });
  }
  if (Try(kHoleCase, kFastCase)) {
    const Reg object = Object(kObject);
    const Reg value = Boxed(kValue);
    LoadIndex(kKey);
    JumpIfHolesMatter(object, Miss());
    AddElement(object, value, TypesOf(kValue), false);
    Done();
  }
  if (TryUnlessJit()) {
    const Reg object = AnyCell(kObject);
    a_.Move(kIndex32, Int32(kMode));
    LoadLikelyKey(Boxed(kKey));
    ProbeSharedCache(object, kBase, kIndex, Miss());
    StoreProbed(object, kValue);
  }
  if (TryLast()) FinishSlowly(Routine::kSetKeyed);
}

// Besides an iterator and its `next`, this takes an array-like and a number, the index to read; or
// a JSForInIterator twice.
void Emitter::IteratorStep() {
  constexpr OperandIndex kIterator{1}, kNextMethod{2};
  if (operands_.TryVirtualElement(kIterator, kNextMethod, Value::Hole())) return Done();
  if (Try(kFastCase)) {
    const Reg array = CellOfType(kIterator, CellType::kArray);
    a_.Move(kIndex32, Int32OrConstant(kNextMethod));
    const CodeLabel miss = Miss();
    const CodeLabel stepped = a_.NewLabel();
    a_.LoadValue(kResult, Value::Hole());
    a_.JumpIf(AboveOrEqual(kIndex, VM_FIELD(array, JSArray, length)), stepped);
    LoadDenseElement(array, miss);
    a_.Bind(stepped);
    FinishWith(kResult);
  }
  if (Try(kStringCase)) {
    const Reg iterator = CellOfType(kIterator, CellType::kForInIterator);
    const Memory next_index = VM_FIELD(iterator, JSForInIterator, next_index);
    const CodeLabel stepped = a_.NewLabel();
    // The low half of a shape's address is its id.
    a_.Move(kResult, VM_FIELD(iterator, JSForInIterator, object));
    a_.Move(kExtra, VM_FIELD(iterator, JSForInIterator, complete_shape));
    a_.JumpIf(NotEqual(kExtra32, ShapeIdOf(kResult)), Miss());
    a_.Move(kBase, VM_FIELD(iterator, JSForInIterator, keys));
    a_.Move(kIndex, next_index);
    a_.LoadValue(kResult, Value::Hole());
    a_.JumpIf(AboveOrEqual(kIndex, VM_FIELD(kBase, FixedArray, length)), stepped);
    a_.Move(kResult, ElementOf(kBase, kIndex));
    a_.Update(IntOp::kAdd, next_index, 1);
    a_.Bind(stepped);
    FinishWith(kResult);
  }
  if (Try(kReferenceCase)) {
    const Reg next = Boxed(kNextMethod);
    const Reg iterator = CellOfType(kIterator, CellType::kArrayIterator);
    const Memory target = VM_FIELD(iterator, JSArrayIterator, target);
    const CodeLabel miss = Miss();
    const CodeLabel stepped = a_.NewLabel();
    a_.JumpIf(NotEqual(next, IntrinsicSlot(Intrinsic::kArrayIteratorNext)), miss);
    a_.JumpIf(NotEqual(VM_FIELD(iterator, JSArrayIterator, kind), IterationKind::kValues), miss);
    a_.Move(kResult, target);
    a_.JumpIf(HoldsHole(kResult), stepped);
    a_.JumpIf(Not(HasType(kResult, CellType::kArray)), miss);
    a_.Move(kIndex, VM_FIELD(iterator, JSArrayIterator, next_index));
    a_.JumpIf(AboveOrEqual(kIndex, VM_FIELD(kResult, JSArray, length)), a_.Defer([=, this] {
      a_.LoadValue(kResult, Value::Hole());
      a_.Store(target, kResult);
      a_.Jump(stepped);
    }));
    LoadDenseElement(kResult, miss);
    a_.Add(kIndex, kIndex, 1);
    a_.Store(VM_FIELD(iterator, JSArrayIterator, next_index), kIndex);
    a_.Bind(stepped);
    FinishWith(kResult);
  }
  if (TryLast()) FinishSlowly(Routine::kIteratorStep);
}

}  // namespace tickvm::js
