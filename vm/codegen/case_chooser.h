// Which of a bytecode's cases a tier wants.
//
// The interpreter wants every case, one after another, and notes in the instruction each that runs.
// The JIT bets on the one case that covers all that have run, and leaves for the interpreter when
// it misses. If there is no such case it calls a subroutine, which is again every case.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "vm/assembler/operands.h"
#include "vm/caches/property_cache.h"
#include "vm/code/instruction.h"
#include "vm/codegen/types.h"

namespace tickvm::js {

// A cache's entry as it was when the JIT looked.
struct KnownEntry {
  ShapeId shape;
  CacheKind kind;
  int32_t offset;
  CellType object_type;
  Value payload;
  // Once a property is added.
  ShapeId next_shape;
  // The code's own copy of an entry that can go out of date. It is wiped then, and never refilled.
  std::optional<Memory> copy;
  // The copy may have been wiped, for all that the code knows so far.
  bool is_in_doubt;
};

// What is known of an instruction's past. The defaults suit code that serves every instruction.
struct Feedback {
  bool Saw(Cases cases) const { return (seen & cases) != 0; }

  // There is just one case, whose paths must join before it sets its result.
  bool speculates = false;
  Cases seen = kEveryCase | kWideInteger;
  // How many earlier compilations have missed here.
  int failures = 0;
  // The only hint that has been noted, if it is still worth a bet.
  std::optional<uint8_t> hint;
  // For NoteIfDouble(): bit i is set once operand i has been one.
  uint8_t doubles = UINT8_MAX;
  // Likewise, the only SharedFunction or Shape in its S operand.
  Cell* target = nullptr;
  // That of its cache.
  Value key{};
};

class CaseChooser {
 public:
  const Feedback& feedback() const { return feedback_; }

  // Each begins a case if it returns true. A case that covers kEveryCase must not miss.
  virtual bool Try(Cases self, Cases also_covered) = 0;
  // The last case, for all that the others miss. `noted` is kNoCase where that says nothing of the
  // instruction's future.
  virtual bool TryLast(Cases noted) = 0;
  // The last case of a bytecode that misses only by Postpone().
  virtual bool TryPostponed() = 0;
  // If there are any, they begin a case.
  virtual std::span<const KnownEntry> TryKnownEntries(OperandIndex /*object*/,
                                                      OperandIndex /*cache*/) {
    return {};
  }

  // Within a case: the variable of the global's cache, if it is initialized and sure to be the one.
  virtual const Field<Value>* KnownGlobal() { return nullptr; }

  // Where to go when the case does not apply.
  virtual CodeLabel Miss() = 0;
  // Where to go when it applies but cannot finish now, say for want of memory.
  virtual CodeLabel Postpone() = 0;

  // These record feedback, and change no register.
  virtual void Note(Cases) {}
  virtual void NoteHint(Reg /*nonzero_byte*/) {}
  virtual void NoteIfDouble(OperandIndex /*number*/) {}
  virtual void NoteTarget(OperandIndex /*seen*/, Reg /*pinned_cell*/) {}

 protected:
  ~CaseChooser() = default;

  Feedback feedback_;
};

}  // namespace tickvm::js
