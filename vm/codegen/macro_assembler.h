// The assembler's vocabulary, extended with the VM's values, cells and frames.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>

#include "vm/assembler/assembler.h"
#include "vm/base/cell.h"
#include "vm/code/routines.h"
#include "vm/code/stubs.h"
#include "vm/codegen/types.h"
#include "vm/heap/fixed_array.h"

// A member of the structure that `base` points to, as memory of the member's width.
#define VM_FIELD(base, Type, member)                                   \
  ::tickvm::js::At(base, static_cast<int32_t>(offsetof(Type, member)), \
                   ::tickvm::js::WidthOfBytes(sizeof(static_cast<Type*>(nullptr)->member)))
#define VM_ISOLATE_FIELD(member) VM_FIELD(kIsolate, IsolateData, member)

namespace tickvm::js {

// For an index of words.
inline constexpr int kWordShift = 3;

inline Memory StubSlot(Stub stub) { return VM_ISOLATE_FIELD(stubs).Indexed(stub, kWordShift); }
inline Memory RoutineSlot(Routine routine) {
  return VM_ISOLATE_FIELD(routines).Indexed(routine, kWordShift);
}
inline Memory IntrinsicSlot(Intrinsic which) {
  return VM_ISOLATE_FIELD(intrinsics).Indexed(which, kWordShift);
}
inline Memory FrameSlot(int offset) { return At(kFrame, offset); }
inline Memory TypeOf(Reg cell) { return VM_FIELD(cell, Cell, type); }
inline Memory FlagsOf(Reg cell) { return VM_FIELD(cell, Cell, flags); }
inline Memory ShapeIdOf(Reg cell) { return VM_FIELD(cell, Cell, shape_id); }
// The slot of a FixedArray at `skipped + index`.
inline Memory ElementOf(Reg array, const Source& index, int skipped = 0) {
  return At(array, static_cast<int32_t>(FixedArray::SizeFor(skipped))).Indexed(index, kWordShift);
}

// Of a boxed value. The hole passes for a cell.
inline Condition HoldsInt32(const Source& value) { return AboveOrEqual(value, kNumberTag); }
inline Condition HoldsNumber(Reg value) { return AnyBits(value, kNumberTag); }
inline Condition HoldsCell(Reg value) {
  return kKeepsNotCellMask ? NoBits(value, kNotCellMask)
                           : NoBits(VM_ISOLATE_FIELD(not_cell_mask), value);
}
inline Condition HoldsHole(const Source& value) { return Equal(value, 0); }
// Of a cell.
inline Condition IsClosureOf(Reg function, const SharedFunction* info) {
  // The low half of a pinned address is its PinnedOffset.
  return Equal(VM_FIELD(function, JSFunction, info).As(Width::k32), OffsetOfPinned(info));
}
inline Condition HasType(Reg cell, CellType type) { return Equal(TypeOf(cell), type); }
inline Condition IsObjectCell(Reg cell) {
  return AboveOrEqual(TypeOf(cell), CellType::kFirstObject);
}
// Of the `bool` that C++ has returned, whose other bits may be anything.
inline Condition ReturnedTrue() { return AnyBits(kResult32, 1); }

class MacroAssembler : public Assembler {
 public:
  using Assembler::Assembler;

  void LoadValue(Reg to, Value no_cell);
  void BoxInt32(Reg to, Reg zero_extended) { Add(to, kNumberTag, zero_extended.whole()); }
  void BoxDouble(Reg to, DoubleReg number);
  void UnboxDouble(DoubleReg to, Reg boxed, Reg temporary);
  // `number` is boxed, unless it is known to be an int32. Changes kScratch.
  void UnboxNumber(DoubleReg to, Reg number, Types types);
  // The same for any value, with one test if it is a double.
  void UnboxLikelyDouble(DoubleReg to, Reg value, CodeLabel no_number);
  // Replaces a constructor's result, in kResult, with its receiver, unless it is an object.
  void ChooseConstructed(const Source& receiver);
  void JumpUnlessObject(Reg value, CodeLabel target);
  // Null, as the hole, at the end of the chain.
  void LoadPrototypeOf(Reg to, Reg cell);

  // Links a frame for the call that has just arrived, with `identity` in its slot.
  void PushCallFrame(const Source& identity);
  // The same for a stub that has no callee, with room for more words.
  void PushEmptyFrame(uint32_t more_words = 0);
  // The code that follows is again in the linked frame.
  void PopFrameAndReturn();
  // Sets kCalleeShared for a call of kCallee, which may be any value. `if_function` adds to the
  // path on which it is a function.
  void LoadCallTarget(absl::FunctionRef<void()> if_function = [] {});

  // These make a cell in kResult, of `fixed_words + words`, and change kBase.
  // At `past_limit`, kBase is where the cell would have ended.
  void Allocate(int fixed_words, const Source& words, CodeLabel past_limit);
  // Makes holes of the `words`, and maybe of the last two fixed words.
  void FillWithHoles(int fixed_words, const Source& words);
  // The header, but for its shape, of the cell at `offset` from kResult.
  void InitializeHeader(int offset, CellType type, int fixed_words, const Source& words);
  void InitializeFixedArray(int offset, int fixed_length, const Source& length);
  // Gives an object no overflow slots and no elements.
  void InitializeEmptyStorage();
};

}  // namespace tickvm::js
