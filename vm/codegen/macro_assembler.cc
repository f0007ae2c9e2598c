#include "vm/codegen/macro_assembler.h"

#include "vm/code/function.h"

namespace tickvm::js {

static_assert(static_cast<size_t>(Routine::kCount) <=
              std::tuple_size_v<decltype(IsolateData::routines)>);

void MacroAssembler::LoadValue(Reg to, Value no_cell) {
  if (no_cell.IsInt32() && no_cell.AsInt32() >= 0) {
    Add(to, kNumberTag, no_cell.AsInt32());
  } else {
    Move(to, no_cell.bits());
  }
}

void MacroAssembler::BoxDouble(Reg to, DoubleReg number) {
  MoveBits(to, number);
  Subtract(to, to, kNumberTag);
}

void MacroAssembler::UnboxDouble(DoubleReg to, Reg boxed, Reg temporary) {
  Add(temporary, kNumberTag, boxed);
  MoveBits(to, temporary);
}

void MacroAssembler::UnboxNumber(DoubleReg to, Reg number, Types types) {
  if (types == Types::kInt32) return ConvertToDouble(to, number.low32());
  const CodeLabel converted = NewLabel();
  if (types != Types::kDouble) {
    JumpIf(HoldsInt32(number), Defer([=, this] {
             ConvertToDouble(to, number.low32());
             Jump(converted);
           }));
  }
  UnboxDouble(to, number, kScratch);
  Bind(converted);
}

void MacroAssembler::UnboxLikelyDouble(DoubleReg to, Reg value, CodeLabel no_number) {
  const CodeLabel converted = NewLabel();
  Add(kScratch, kNumberTag, value);
  JumpIf(AboveOrEqual(kScratch, VM_ISOLATE_FIELD(end_of_doubles)), Defer([=, this] {
           JumpIf(Not(HoldsInt32(value)), no_number);
           ConvertToDouble(to, value.low32());
           Jump(converted);
         }));
  MoveBits(to, kScratch);
  Bind(converted);
}

void MacroAssembler::ChooseConstructed(const Source& receiver) {
  const CodeLabel chosen = NewNearLabel();
  const CodeLabel primitive = NewNearLabel();
  JumpIf(Not(HoldsCell(kResult)), primitive);
  JumpIf(IsObjectCell(kResult), chosen);
  Bind(primitive);
  Move(kResult, receiver);
  Bind(chosen);
}

void MacroAssembler::JumpUnlessObject(Reg value, CodeLabel target) {
  JumpIf(Not(HoldsCell(value)), target);
  JumpIf(Not(IsObjectCell(value)), target);
}

void MacroAssembler::LoadPrototypeOf(Reg to, Reg cell) {
  SignExtend(to, ShapeIdOf(cell));
  Move(to, VM_FIELD(kIsolate, Shape, prototype).Indexed(to, 0));
}

void MacroAssembler::PushCallFrame(const Source& identity) {
  LinkFrame();
  PushAligned({kCallee, kArgumentCount, kNewTarget, identity});
}

void MacroAssembler::PushEmptyFrame(uint32_t more_words) {
  LinkFrame();
  PushAligned({0, 0, 0, 0}, more_words);
}

void MacroAssembler::PopFrameAndReturn() {
  UnlinkFrame();
  Return();
  SetFrame(FrameLink::kLinked, current_mark().role);
}

void MacroAssembler::LoadCallTarget(absl::FunctionRef<void()> if_function) {
  const CodeLabel loaded = NewLabel();
  const CodeLabel other = Defer([this, loaded] {
    // A call uses only the `entry` of a SharedFunction, so the stub's slot can pose as that.
    LoadAddress(kCalleeShared, StubSlot(Stub::kCallNonFunction)
                                   .Plus(-static_cast<int32_t>(offsetof(SharedFunction, entry))));
    Jump(loaded);
  });
  JumpIf(Not(HoldsCell(kCallee)), other);
  JumpIf(Not(HasType(kCallee, CellType::kFunction)), other);
  Move(kCalleeShared, VM_FIELD(kCallee, JSFunction, info));
  if_function();
  Bind(loaded);
}

void MacroAssembler::Allocate(int fixed_words, const Source& words, CodeLabel past_limit) {
  Move(kResult, VM_ISOLATE_FIELD(allocation_top));
  LoadAddress(kBase, At(kResult).Indexed(fixed_words, kWordShift).Indexed(words, kWordShift));
  JumpIf(Above(kBase, VM_ISOLATE_FIELD(allocation_limit)), past_limit);
  Store(VM_ISOLATE_FIELD(allocation_top), kBase);
}

// Two words at a time, from the end.
void MacroAssembler::FillWithHoles(int fixed_words, const Source& words) {
  constexpr int kMostToUnroll = 16;
  VM_CHECK(fixed_words >= 2);
  const Memory last_fixed_pair = At(kResult).Indexed(fixed_words - 2, kWordShift);
  ClearVector(kDoubleResult);
  if (words.is_constant() && words.value() <= kMostToUnroll) {
    for (int64_t left = words.value(); left > 0; left -= 2) {
      StoreVector(last_fixed_pair.Indexed(left, kWordShift), kDoubleResult);
    }
    return;
  }
  const CodeLabel next = NewLabel();
  Move(kBase32, words);
  Bind(next);
  StoreVector(last_fixed_pair.Indexed(kBase, kWordShift), kDoubleResult);
  Subtract(kBase, kBase, 2);
  JumpIf(Greater(kBase, 0), next);
}

void MacroAssembler::InitializeHeader(int offset, CellType type, int fixed_words,
                                      const Source& words) {
  static_assert(offsetof(Cell, type) == 4 && offsetof(Cell, size_in_words) == 6);
  const Memory type_and_size = At(kResult, offset + 4, Width::k32);
  const int fixed_part = static_cast<int>(type) | fixed_words << 16;
  if (words.is_constant()) {
    Store(type_and_size, static_cast<int32_t>(fixed_part + (words.value() << 16)));
  } else {
    Multiply(kBase32, words, 1 << 16);
    Add(kBase32, kBase, fixed_part);
    Store(type_and_size, kBase);
  }
}

void MacroAssembler::InitializeFixedArray(int offset, int fixed_length, const Source& length) {
  const Memory length_field = VM_FIELD(kResult, FixedArray, length).Plus(offset);
  Store(ShapeIdOf(kResult).Plus(offset), 0);
  InitializeHeader(offset, CellType::kFixedArray, fixed_length + sizeof(FixedArray) / kWordSize,
                   length);
  if (length.is_constant()) {
    Store(length_field, fixed_length + length.value());
  } else {
    Add(kBase32, length, fixed_length);
    Store(length_field, kBase);
  }
}

void MacroAssembler::InitializeEmptyStorage() {
  Move(kBase, VM_ISOLATE_FIELD(empty_fixed_array));
  Store(VM_FIELD(kResult, JSObject, overflow), kBase);
  Store(VM_FIELD(kResult, JSObject, elements), kBase);
}

}  // namespace tickvm::js
