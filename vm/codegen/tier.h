// What the emitter asks of whoever it writes a bytecode for: where the operands are, where the
// result goes, and which of the bytecode's cases are wanted.
//
// The interpreter wants every case, one after another, and notes in the instruction each that
// runs. The JIT wants the one case that covers all that have run, and leaves for the interpreter
// when it misses; if there is none it calls a subroutine, which is again every case.
//
// Operands are numbered as the letters of the signature. Their registers are read-only. Reading
// one may emit code and change what the JIT keeps where, so a case reads them before it branches
// within itself, asks for Miss() just before it may jump there, and changes nothing before then.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <span>

#include "vm/caches/property_cache.h"
#include "vm/code/opcodes.h"
#include "vm/codegen/types.h"
#include "vm/codegen/x64/macro_assembler.h"

namespace tickvm::js {

// Each bytecode gives these its own exact meaning.
enum Cases : uint8_t {
  kNoCase = 0,
  kFastCase = 1 << 0,
  kNumberCase = 1 << 1,
  kReferenceCase = 1 << 2,
  kHoleCase = 1 << 3,
  kTypedArrayCase = 1 << 4,
  kStringCase = 1 << 5,
  kSlowCase = 1 << 6,
  kEveryCase = (1 << 7) - 1,
  // Goes with a case: an index or a whole result was a double.
  kWideInteger = 1 << 7,
};
constexpr Cases operator|(Cases a, Cases b) {
  return static_cast<Cases>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}

// A cache's entry as it was when the JIT looked.
struct KnownEntry {
  ShapeId shape;
  CacheKind kind;
  int32_t offset;
  Types object_types;
  Types payload_types;
  // Once a property is added.
  ShapeId next_shape;
  // The code's own copy of an entry that can go out of date. It is wiped then, and never refilled.
  std::optional<Mem> copy;
};

class Tier {
 public:
  virtual ~Tier() = default;

  // Each begins a case if it returns true. A case that covers kEveryCase must not miss.
  virtual bool Try(Cases self, Cases also_covered = kNoCase) = 0;
  // The last case, for all that the others miss. `noted` is kNoCase where that says nothing of
  // the instruction's future.
  virtual bool TrySlow(Cases noted = kSlowCase) = 0;
  // The last case of a bytecode that misses only by Postpone().
  virtual bool TryRare() = 0;
  // If there are any, they begin a case.
  virtual std::span<const KnownEntry> TryKnownEntries(int /*cache*/) { return {}; }
  // Where to go when the case does not apply.
  virtual CodeLabel Miss() = 0;
  // Where to go when it applies but cannot finish now, say for want of memory.
  virtual CodeLabel Postpone() = 0;
  virtual void Done() = 0;

  // Whether there is just one case, whose paths must join before it sets its result.
  virtual bool speculates() const { return false; }
  // How many earlier compilations have missed at this instruction.
  virtual int failures() const { return 0; }
  // These change no register, and may be used anywhere.
  virtual void Note(Cases) {}
  virtual void NoteHint(const Gp& /*nonzero*/) {}
  virtual bool Expects(Cases) const { return true; }
  // The only hint that has been noted, for the JIT.
  virtual std::optional<uint8_t> hint() const { return std::nullopt; }

  virtual Types TypesOf(int operand) const = 0;
  virtual std::optional<Value> ConstantOf(int /*operand*/) const { return std::nullopt; }
  virtual ShapeId ShapeOf(int /*operand*/) const { return {}; }
  virtual void Learn(int /*operand*/, Types, ShapeId = {}) {}
  // Some object of this shape has just been given another.
  virtual void ForgetShape(ShapeId) {}

  // R and I operands.
  virtual Gp Boxed(int operand) = 0;
  // The same, or for an int32 maybe only its low half.
  virtual Gp Word(int operand) = 0;
  // Changes nothing but `temporary`, so it may be used anywhere.
  virtual Gp BoxedOrLoaded(int operand, const Gp& temporary) = 0;
  virtual std::optional<Xmm> KeptDouble(int /*operand*/) { return std::nullopt; }
  // A register that the emitter is about to fill with the operand's numeric value.
  virtual Xmm NewDouble(int operand) = 0;
  // The first word of a K or C operand.
  virtual Mem Pinned(int operand) = 0;
  // L operands. The values come last first, in rsi if need be; rdi may change too.
  virtual Quantity ListSize(int list, const Gp& temporary) = 0;
  virtual void ForEachListed(int list, absl::FunctionRef<void(Gp value, Quantity index)> emit) = 0;

  // These write operand 0, from a temporary.
  virtual void SetResult(const Gp& boxed, Types types = Types::kAny) = 0;
  virtual void SetInt32(const Gp& zero_extended) = 0;
  virtual void SetDouble(const Xmm& number) = 0;
  virtual void SetConstant(Value no_cell) = 0;
  virtual void CopyToResult(int operand) = 0;

  // Comes after all operands are read, and before the flags are set.
  virtual CodeLabel JumpTarget(int operand) = 0;
  // Stands for JumpTarget() before a T operand's jumps.
  virtual void PrepareTable(int /*table*/) {}
  // Takes the jump whose index is in rcx.
  virtual void JumpByTable(int table) = 0;
  virtual void Loop() = 0;
  // With the result in rax.
  virtual void Return() = 0;

  // A call that may collect or throw: BeginCall(), the pushes, Call(), EndCall(). No operand
  // outlives it.
  virtual void BeginCall() {}
  virtual void Call(const Mem& target) = 0;
  virtual void EndCall(const Quantity& pushed, int also_pushed) = 0;
  // For Stub::kCallLeaf and the like. May be used anywhere.
  virtual void CallLeaf(Stub stub) = 0;
  // Brings the frame's registers up to date, before C++ reads or writes them.
  virtual void SyncFrame() {}
};

}  // namespace tickvm::js
