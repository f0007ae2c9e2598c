// The vocabulary in which all machine code is written, once for every CPU. assembler.cc has the
// bookkeeping, and x64/ and arm64/ each have the instructions.
//
// Invariants:
//  - A call changes only the registers that it is given to write, and those that its comment names.
//  - An operation works at the width of its destination, which is 32 or 64 bits. A constant fits
//    32 bits with its sign, except in Move().
//  - The code holds no address, so it may be copied anywhere.
#pragma once

#include <absl/functional/any_invocable.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/assembler/conditions.h"
#include "vm/assembler/frame_marks.h"
#include "vm/assembler/operands.h"
#include "vm/assembler/registers.h"

namespace tickvm::js {

enum class IntOp : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kAnd,
  kOr,
  kXor,
  // A count in a register is taken modulo the width, and kIndex may change.
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
};
enum class DoubleOp : uint8_t { kAdd, kSubtract, kMultiply, kDivide };
enum class DoubleFunction : uint8_t {
  kAbs,
  kNegate,
  kSqrt,
  kRoundToFloat,
  kFloor,
  kCeil,
  kTruncate
};

// The code units from `first` to `last`, both included.
struct UnitRange {
  uint16_t first;
  uint16_t last;
};

inline constexpr int kVectorBytes = 16;
// How far a call moves the stack pointer.
inline constexpr int kBytesPushedByCall = kCallsUseLinkRegister ? 0 : 8;

// The name of an extension that generated code needs and this CPU lacks, if there is one.
std::optional<std::string_view> MissingCpuFeature();

class Assembler {
 public:
  enum class Listing : bool { kNone, kKeep };

  explicit Assembler(Listing listing = Listing::kNone);
  ~Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  // --- Layout

  CodeLabel NewLabel();
  CodeLabel NewNearLabel() { return {NewLabel().id, true}; }
  void Bind(CodeLabel label);
  // Pads with instructions that do nothing.
  void Align(int bytes);
  void Nop();
  // The start of code that `emit` adds later, out of line, under the present frame and position.
  CodeLabel Defer(absl::AnyInvocable<void()> emit);
  void EmitDeferred();
  bool is_emitting_deferred() const { return is_emitting_deferred_; }
  // Read-only data, which follows the code, aligned as a vector is.
  CodeLabel Data(std::span<const std::byte> bytes);

  uint32_t offset() const;
  uint32_t OffsetOf(CodeLabel label) const;
  // Empty if the CPU cannot encode it, as when a jump spans too great a distance.
  std::span<const std::byte> Finish();
  // Why Finish() failed.
  std::string_view error() const;

  // --- What is recorded beside the code

  void SetFrame(FrameLink link, FrameRole role);
  void SetRole(FrameRole role) { SetFrame(marks_.back().link, role); }
  void SetPosition(uint32_t source_offset, InliningId inlining);
  const CodeMark& current_mark() const { return marks_.back(); }
  const std::vector<CodeMark>& marks() const { return marks_; }
  // A heading in the listing, for the code that follows and the code that it defers.
  void Annotate(std::string heading);
  std::string_view listing() const;

  // --- Integers

  // Narrow memory is zero-extended. A register moved to itself stays as it is, all 64 bits.
  void Move(Reg to, const Source& from);
  // `from` is a register or memory of any width.
  void ZeroExtend(Reg to, const Source& from);
  void SignExtend(Reg to, const Source& from);
  // A register or a constant, cut to the memory's width.
  void Store(const Memory& to, const Source& from);
  void MoveIf(const Condition& condition, Reg to, const Source& from);
  void LoadAddress(Reg to, const Memory& memory);
  void LoadAddress(Reg to, CodeLabel label);

  // `right` may involve `to` only if `left` is `to`, or the operation is commutative and `right` is
  // `to`. Memory on the right has the width of `to`.
  void Compute(IntOp op, Reg to, const Source& left, const Source& right);
  // clang-format off
  void Add(Reg to, const Source& a, const Source& b) { Compute(IntOp::kAdd, to, a, b); }
  void Subtract(Reg to, const Source& a, const Source& b) { Compute(IntOp::kSubtract, to, a, b); }
  void Multiply(Reg to, const Source& a, const Source& b) { Compute(IntOp::kMultiply, to, a, b); }
  void And(Reg to, const Source& a, const Source& b) { Compute(IntOp::kAnd, to, a, b); }
  void Or(Reg to, const Source& a, const Source& b) { Compute(IntOp::kOr, to, a, b); }
  void Xor(Reg to, const Source& a, const Source& b) { Compute(IntOp::kXor, to, a, b); }
  void ShiftLeft(Reg to, const Source& a, int n) { Compute(IntOp::kShiftLeft, to, a, n); }
  void ShiftRight(Reg to, const Source& a, int n) { Compute(IntOp::kShiftRightUnsigned, to, a, n); }
  // clang-format on
  void Negate(Reg to, Reg from);
  // Adds, subtracts or multiplies int32s. `to` holds anything if the result does not fit.
  void ComputeOrJump(IntOp op, Reg to, const Source& left, const Source& right, CodeLabel overflow);
  // Adds to, subtracts from or sets bits in memory. Not atomic.
  void Update(IntOp op, const Memory& memory, int32_t constant);
  // Divides the int32 in kResult by the positive one in kIndex. The quotient goes to kResult and
  // the remainder to kExtra.
  void Divide32();
  // Of a zero-extended 32-bit integer.
  void CountLeadingZeros32(Reg to, Reg from);
  // Of one that is not zero.
  void CountTrailingZeros(Reg to, Reg from);

  // --- Doubles

  void Move(DoubleReg to, DoubleReg from);
  void MoveBits(DoubleReg to, Reg from);
  void MoveBits(Reg to, DoubleReg from);
  void LoadDouble(DoubleReg to, double constant, Reg temporary);
  // Memory of 32 bits holds a float, and storing one changes kDoubleExtra.
  void LoadDouble(DoubleReg to, const Memory& from);
  void StoreDouble(const Memory& to, DoubleReg from);
  // `right` is not `to`, unless `left` is too.
  void Compute(DoubleOp op, DoubleReg to, DoubleReg left, DoubleReg right);
  // May change kDoubleExtra.
  void Apply(DoubleFunction function, DoubleReg to, DoubleReg from);
  // As Math.max and Math.min, but it may jump instead if either is NaN.
  void KeepExtreme(bool maximum, DoubleReg kept, DoubleReg other, CodeLabel is_nan);
  // From a signed integer of the register's width.
  void ConvertToDouble(DoubleReg to, Reg integer);
  // Negative zero converts to zero. Changes kDoubleExtra.
  void ConvertToInt32(Reg to, DoubleReg number, CodeLabel inexact);
  // Rounds towards zero. For NaN it either jumps or gives zero.
  void TruncateToInt64(Reg to, DoubleReg number, CodeLabel too_large);
  // The nearest of 0 to 255, with ties to even and NaN as 0. Changes kDoubleResult and
  // kDoubleExtra.
  void ClampToByte(Reg to, DoubleReg number);

  // --- Vectors, which need no alignment

  void ClearVector(DoubleReg vector);
  void LoadVector(DoubleReg to, const Memory& from);
  void StoreVector(const Memory& to, DoubleReg from);
  // Tests a vector of units, each as wide as `units` says. `mask` gets kMaskBitsPerByte bits for
  // each byte, the lowest first: set where the unit is in one of the ranges, or if `inverted`, in
  // none. Changes kDoubleResult, kDoubleExtra and the first two of DoubleRegister().
  void MatchVector(Reg mask, const Memory& units, std::span<const UnitRange> ranges, bool inverted);

  // --- Jumps and calls

  void Jump(CodeLabel target);
  // To the address in a register or in memory.
  void Jump(const Source& address);
  void JumpIf(const Condition& condition, CodeLabel target);
  void JumpIf(const DoubleCondition& condition, CodeLabel target);
  // To the target whose index is in kIndex. Changes that and kResult.
  void JumpByTable(std::span<const CodeLabel> targets);
  // Where calls use a link register, the frame must be linked.
  void Call(const Source& address);
  // A call from code that has no frame. The stack pointer is as the code's own caller left it.
  void CallWhileFrameless(const Source& address);
  void Return();

  // --- The stack. Each whole step leaves the stack pointer as aligned as the CPU requires.

  // These two record the frame's link at each of their instructions.
  void LinkFrame();
  void UnlinkFrame();
  // Pushes the values, first to last, and then `more_words` that hold anything. The total is a
  // multiple of kStackAlignmentWords.
  void PushAligned(std::initializer_list<Source> values, uint32_t more_words = 0);
  // A run of `count + also` calls of Push(), with no call of other code among them. If the
  // alignment needs one more word, a zero goes first.
  void BeginPushes(const Source& count, int also);
  void Push(const Source& value);
  // Undoes such a run. Changes kIndex if `count` is memory.
  void DropPushes(const Source& count, int also);
  // Lowers the stack pointer to what C++ requires. Only UnlinkFrame() undoes that.
  void AlignStackForCpp();

 private:
  struct Output;
  struct Deferred {
    CodeLabel start;
    CodeMark context;
    std::string heading;
    absl::AnyInvocable<void()> emit;
  };

  void Mark(CodeMark mark);
  CodeLabel RepeatedInVector(uint16_t unit, Width width);

  const std::unique_ptr<Output> out_;
  std::vector<CodeMark> marks_{CodeMark{}};
  std::vector<Deferred> deferred_;
  bool is_emitting_deferred_ = false;
  std::map<std::string, CodeLabel> data_;
  std::string heading_;
};

}  // namespace tickvm::js
