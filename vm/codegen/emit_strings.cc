// What several bytecodes do with strings.

#include <utility>

#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

constexpr uint8_t kNotPlainLatin1 = String::kTwoByte | String::kRope | String::kSlice;
constexpr int kStringHeadWords = sizeof(String) / kWordSize;

Memory UnitsOf(Reg sequential, Width width) { return At(sequential, sizeof(String), width); }
Memory LengthOf(Reg string) { return VM_FIELD(string, String, length); }

}  // namespace

// Into kResult, from the index in kIndex.
void Emitter::LoadCodeUnit(Reg string, CodeLabel outside) {
  const CodeLabel loaded = a_.NewLabel();
  a_.JumpIf(AboveOrEqual(kIndex32, LengthOf(string)), outside);
  a_.JumpIf(AnyBits(FlagsOf(string), kNotPlainLatin1), a_.Defer([=, this] {
    const CodeLabel slice = a_.NewLabel();
    const CodeLabel sequential = a_.NewNearLabel();
    const CodeLabel wide = a_.NewNearLabel();
    a_.Move(kBase, string);
    a_.JumpIf(NoBits(FlagsOf(string), String::kRope | String::kSlice), sequential);
    // Flattening turns a rope into a slice.
    a_.JumpIf(AnyBits(FlagsOf(string), String::kRope), a_.Defer([=, this] {
      a_.Move(kFirstForRoutine, string);
      CallLeaf(Routine::kFlatten);
      a_.Jump(slice);
    }));
    a_.Bind(slice);
    a_.Add(kIndex, kIndex, VM_FIELD(string, SliceString, offset));
    a_.Move(kBase, VM_FIELD(string, SliceString, base));
    a_.Bind(sequential);
    a_.JumpIf(AnyBits(FlagsOf(kBase), String::kTwoByte), wide);
    a_.Move(kResult32, UnitsOf(kBase, Width::k8).Indexed(kIndex, 0));
    a_.Jump(loaded);
    a_.Bind(wide);
    a_.Move(kResult32, UnitsOf(kBase, Width::k16).Indexed(kIndex, 1));
    a_.Jump(loaded);
  }));
  a_.Move(kResult32, UnitsOf(string, Width::k8).Indexed(kIndex, 0));
  a_.Bind(loaded);
}

// From kResult into kResult.
void Emitter::LoadStringOfCodeUnit() {
  const CodeLabel loaded = a_.NewLabel();
  a_.JumpIf(Above(kResult32, UINT8_MAX), a_.Defer([=, this] {
    a_.Move(kFirstForRoutine, kResult);
    CallLeaf(Routine::kStringOfCodeUnit);
    a_.Jump(loaded);
  }));
  a_.Move(kResult, VM_ISOLATE_FIELD(latin1_strings).Indexed(kResult, kWordShift));
  a_.Bind(loaded);
}

// Into kBase: the atom that the value is known to equal, or else the value.
void Emitter::LoadLikelyKey(Reg value) {
  static_assert(CellType::kString == CellType{} &&
                offsetof(Cell, flags) == offsetof(Cell, type) + 1);
  const Memory type_and_flags = TypeOf(value).As(Width::k32);
  const CodeLabel loaded = a_.NewNearLabel();
  a_.Move(kBase, value);
  a_.JumpIf(Not(HoldsCell(value)), loaded);
  a_.And(kResult32, type_and_flags, (String::kAtom | String::kKnowsAtom) << 8 | 0xFF);
  a_.JumpIf(NotEqual(kResult32, String::kKnowsAtom << 8), loaded);
  // Such a string has the atom's PinnedOffset in place of a hash.
  a_.SignExtend(kBase, VM_FIELD(value, String, hash));
  a_.Add(kBase, kBase, kIsolate);
  a_.Bind(loaded);
}

// Puts the difference of the strings' first units in kResult. Jumps if that is zero, or takes more
// than a look to find.
void Emitter::SubtractFirstUnits(Reg left, Reg right, CodeLabel undecided) {
  for (const auto& [side, unit] : {std::pair{left, kResult32}, std::pair{right, kIndex32}}) {
    a_.JumpIf(AnyBits(FlagsOf(side), kNotPlainLatin1), undecided);
    a_.JumpIf(Equal(LengthOf(side), 0), undecided);
    a_.Move(unit, UnitsOf(side, Width::k8));
  }
  a_.Subtract(kResult32, kResult, kIndex);
  a_.JumpIf(Equal(kResult32, 0), undecided);
}

// For two distinct string cells.
void Emitter::DecideStringEquality(Reg left, Reg right, const Fork& fork) {
  const CodeLabel by_contents = a_.Defer([=, this] {
    const CodeLabel undecided = a_.NewNearLabel();
    SubtractFirstUnits(left, right, undecided);
    a_.Jump(fork.If(false));
    a_.Bind(undecided);
    a_.Move(kFirstForRoutine, left);
    a_.Move(kSecondForRoutine, right);
    CallLeaf(Routine::kStringsEqual);
    a_.JumpIf(ReturnedTrue(), fork.If(true));
    a_.Jump(fork.If(false));
  });
  a_.Move(kResult32, LengthOf(left));
  a_.JumpIf(NotEqual(kResult32, LengthOf(right)), fork.If(false));
  // Distinct atoms always differ.
  for (const Reg side : {left, right}) a_.JumpIf(NoBits(FlagsOf(side), String::kAtom), by_contents);
  fork.Decide(false);
}

// Puts in kResult an int32 that compares with zero as `left` does with `right`.
void Emitter::OrderStrings(Reg left, Reg right) {
  const CodeLabel ordered = a_.NewLabel();
  SubtractFirstUnits(left, right, a_.Defer([=, this] {
    a_.Move(kFirstForRoutine, left);
    a_.Move(kSecondForRoutine, right);
    CallLeaf(Routine::kCompareStrings);
    a_.Jump(ordered);
  }));
  a_.Bind(ordered);
}

// The length is in kExtra. Changes kBase.
void Emitter::InitializeString(const Source& words) {
  static_assert(offsetof(String, hash) == offsetof(String, length) + 4);
  a_.Move(kBase32, VM_ISOLATE_FIELD(string_shape));
  a_.Store(ShapeIdOf(kResult), kBase);
  a_.InitializeHeader(0, CellType::kString, kStringHeadWords, words);
  // This clears the hash too.
  a_.Store(LengthOf(kResult).As(Width::k64), kExtra);
}

// The common cases of String::Concat().
void Emitter::Concatenate() {
  constexpr OperandIndex kLeft{1}, kRight{2};
  // A longer rope is first checked against the heap's limit.
  constexpr int kMaxUncheckedLength = 1 << 16;
  const Reg left = CellOfType(kLeft, CellType::kString);
  const Reg right = CellOfType(kRight, CellType::kString);
  const CodeLabel short_result = a_.NewLabel();
  for (const auto& [side, other] : {std::pair{left, right}, std::pair{right, left}}) {
    a_.JumpIf(Equal(LengthOf(side), 0), a_.Defer([this, other = other] {
      // Done() notes the case that is being written, which for deferred code is over.
      cases_.Note(kNoBet);
      FinishWith(other);
    }));
  }
  a_.Add(kExtra32, LengthOf(left), LengthOf(right));
  a_.Move(kIndex32, FlagsOf(left));
  a_.Move(kResult32, FlagsOf(right));
  a_.Or(kIndex32, kIndex, kResult);
  a_.JumpIf(Below(kExtra32, String::kMinIndirectLength), short_result);
  a_.JumpIf(Above(kExtra32, kMaxUncheckedLength), Miss());
  Allocate(kStringHeadWords, 2, Miss());
  InitializeString(2);
  a_.And(kIndex32, kIndex, String::kTwoByte);
  a_.Or(kIndex32, kIndex, String::kRope);
  a_.Store(FlagsOf(kResult), kIndex);
  a_.Store(VM_FIELD(kResult, RopeString, left), left);
  a_.Store(VM_FIELD(kResult, RopeString, right), right);
  FinishWith(kResult);

  // Each side is copied as if it had the greatest length. Every space has room to spare at its end.
  static_assert(String::kMinIndirectLength <= kVectorBytes + kWordSize + 1);
  a_.Bind(short_result);
  a_.JumpIf(AnyBits(kIndex32, kNotPlainLatin1), Miss());
  a_.Add(kIndex32, kExtra, kWordSize - 1);
  a_.ShiftRight(kIndex32, kIndex, kWordShift);
  Allocate(kStringHeadWords, kIndex32, Miss());
  InitializeString(kIndex32);
  a_.Move(kIndex32, LengthOf(left));
  a_.Add(kIndex, kIndex, kResult);
  for (const auto& [from, to] : {std::pair{left, kResult}, std::pair{right, kIndex}}) {
    a_.LoadVector(kDoubleResult, UnitsOf(from, Width::k64));
    a_.Move(kBase, UnitsOf(from, Width::k64).Plus(kVectorBytes));
    a_.StoreVector(UnitsOf(to, Width::k64), kDoubleResult);
    a_.Store(UnitsOf(to, Width::k64).Plus(kVectorBytes), kBase);
  }
  FinishWith(kResult);
}

}  // namespace tickvm::js
