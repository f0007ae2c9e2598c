// An assembler that knows the VM's values and frames, and that records for each byte it emits the
// frame rule and the source position that hold there.
#pragma once

#include <absl/functional/any_invocable.h>
#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/base/cell.h"
#include "vm/code/bytecode.h"
#include "vm/code/stubs.h"
#include "vm/codegen/frame_rules.h"
#include "vm/codegen/x64/registers.h"

// A member of the structure that `base` points to, as an operand of the member's size.
#define VM_FIELD(base, Type, member)                                     \
  ::asmjit::x86::ptr(base, static_cast<int32_t>(offsetof(Type, member)), \
                     sizeof(static_cast<Type*>(nullptr)->member))
#define VM_ISOLATE_FIELD(member) VM_FIELD(kIsolate, IsolateData, member)

namespace tickvm::js {

// An integer that is known either now or when the code runs.
struct Quantity {
  Quantity(int32_t value) : constant(value) {}
  Quantity(const Gp& zero_extended) : reg(zero_extended.r64()) {}

  // The word at base + (this << shift) + offset.
  Mem From(const Gp& base, int shift, int32_t offset = 0) const {
    return constant ? qword_ptr(base, (*constant << shift) + offset)
                    : qword_ptr(base, reg, shift, offset);
  }

  std::optional<int32_t> constant;
  Gp reg;
};

// The rules of a frame while it is being built or torn down.
struct PrologueRules {
  Rule frameless;
  Rule fp_pushed;
  Rule linked;
};
inline constexpr PrologueRules kStubRules{Rule::kFrameless, Rule::kFpPushed, Rule::kUnnamedFrame};

class MacroAssembler : public asmjit::x86::Assembler {
 public:
  MacroAssembler();
  ~MacroAssembler() override;

  Rule rule() const { return marks_.back().rule; }
  void SetRule(Rule rule) { Mark(rule, marks_.back().source_offset); }
  void SetPosition(uint32_t source_offset) { Mark(rule(), source_offset); }

  // The start of code that `emit` adds later, out of line, under the present rule and position.
  CodeLabel Defer(absl::AnyInvocable<void()> emit);
  void EmitDeferred();

  std::span<const std::byte> Code();
  std::vector<uint8_t> RuleOfEachByte() const;
  std::vector<SourcePosition> Positions() const;
  uint32_t OffsetOf(const CodeLabel& label) const { return holder_.labelOffset(label); }

  static Mem StubSlot(Stub stub);
  // An `entry` field of this, taken as a SharedFunction, is the stub.
  static Mem StubAsFunctionInfo(Stub stub);
  static Mem IntrinsicSlot(Intrinsic which) {
    return Quantity(static_cast<int>(which)).From(kIsolate, 3, offsetof(IsolateData, intrinsics));
  }
  static Mem TypeOf(const Gp& cell) { return VM_FIELD(cell, Cell, type); }
  static Mem FlagsOf(const Gp& cell) { return VM_FIELD(cell, Cell, flags); }

  void Move(const Gp& to, const Gp& from) {
    if (to.id() != from.id()) mov(to, from);
  }
  void Load(const Gp& to, Value value);
  void Load(const Gp& to, const Quantity& quantity);
  template <typename Function>
  void LoadAddress(const Gp& to, Function* function) {
    mov(to, reinterpret_cast<uintptr_t>(function));
  }
  void Compare(const Gp& left, const Quantity& right);
  void BoxInt32(const Gp& to, const Gp& zero_extended) { lea(to, ptr(kNumberTag, zero_extended)); }
  void BoxDouble(const Gp& to, const Xmm& number);
  void UnboxDouble(const Xmm& to, const Gp& boxed, const Gp& temporary);
  void ConvertToDouble(const Xmm& to, const Gp& integer);
  // Negative zero converts to zero. Changes xmm1.
  void ConvertToInt32(const Gp& to, const Xmm& number, const CodeLabel& inexact);

  void JumpUnlessCell(const Gp& value, const CodeLabel& target);
  void JumpUnlessObject(const Gp& value, const CodeLabel& target);
  void JumpIfHole(const Gp& value, const CodeLabel& target);

  void PushFrame(const PrologueRules& rules);
  // Pushes the callee, the argument count and new.target.
  void PushCallState();
  // A whole stub frame that has no callee.
  void PushEmptyFrame();
  // Returns. The rule then is as it was before.
  void PopFrameAndReturn(Rule frameless);
  // Sets rcx for a call of rdi, which may be any value. `if_function` adds to that path.
  void LoadCallTarget(absl::FunctionRef<void()> if_function = [] {});

  // Puts uninitialized room for `words + extra_words` in rax. Changes rdi.
  void Allocate(const Quantity& words, int extra_words, const CodeLabel& full);
  // Makes holes of that room from `first_word` on, and maybe of two words before. Changes rdi.
  void FillWithHoles(const Quantity& words, int extra_words, int first_word);
  // The header, but for its shape, of the cell at `offset` from rax. Changes rdi.
  void InitializeHeader(int offset, CellType type, const Quantity& words, int extra_words);
  void InitializeFixedArray(int offset, const Quantity& length, int extra_length);
  // Gives the object in rax no overflow slots and no elements. Changes rdi.
  void InitializeEmptyStorage();

 private:
  struct CodeMark {
    uint32_t code_offset;
    uint32_t source_offset;
    Rule rule;
  };
  struct Deferred {
    CodeLabel start;
    CodeMark context;
    absl::AnyInvocable<void()> emit;
  };

  void Mark(Rule rule, uint32_t source_offset);

  asmjit::CodeHolder holder_;
  std::vector<CodeMark> marks_;
  std::vector<Deferred> deferred_;
};

}  // namespace tickvm::js
