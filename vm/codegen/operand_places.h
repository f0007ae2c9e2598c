// Where a tier keeps an instruction's operands, what it knows of them, and where the result goes.
//
// The registers that it hands out are read-only. Handing one out may emit code, and in the JIT may
// move other values between registers and the frame.
#pragma once

#include <absl/functional/function_ref.h>

#include <initializer_list>
#include <optional>
#include <vector>

#include "vm/assembler/operands.h"
#include "vm/code/instruction.h"
#include "vm/codegen/types.h"

namespace tickvm::js {

// A word that instructions read and write by name, and whose value the JIT can remember.
struct Variable {
  enum class Kind : uint8_t { kInlineSlot, kOverflowSlot, kContextSlot, kGlobal };
  bool operator==(const Variable&) const = default;

  Kind kind;
  // For a context's slot, how many parents up.
  int32_t depth = 0;
  // An offset in bytes, a slot's number, or the PinnedOffset of a global's name.
  int32_t which = 0;
};

class OperandPlaces {
 public:
  using ListVisitor = absl::FunctionRef<void(Reg value, const Source& index)>;

  virtual ValueFacts FactsOf(OperandIndex operand) const = 0;
  // Once it is set, the result is operand 0 here.
  virtual void Learn(OperandIndex, const ValueFacts&) {}
  virtual void LearnResultIsOneOf(std::vector<Value> /*closures*/) {}
  // Some object of this shape has just been given another.
  virtual void ForgetShape(ShapeId) {}

  // R and I operands.
  virtual Reg Boxed(OperandIndex operand) = 0;
  // The same, or for an int32 maybe only its low half.
  virtual Reg Word(OperandIndex operand) = 0;
  // The register that holds a double's value as a 64-bit integer, if one does.
  virtual std::optional<Reg> KeptInteger(OperandIndex) { return std::nullopt; }
  // Likewise for an int32, zero-extended.
  virtual std::optional<Reg> KeptInt32(OperandIndex) { return std::nullopt; }
  // Changes nothing but `temporary`.
  virtual Reg BoxedOrLoaded(OperandIndex operand, Reg temporary) = 0;
  virtual std::optional<DoubleReg> KeptDouble(OperandIndex) { return std::nullopt; }
  // A register that the emitter is about to fill with the operand's numeric value.
  virtual DoubleReg NewDouble(OperandIndex operand) = 0;
  // The first word of a K or C operand.
  virtual Memory Pinned(OperandIndex operand) = 0;
  // Of an L or T operand: a constant, or memory.
  virtual Source ListSize(OperandIndex list) = 0;
  // The values come last first, in kScratch if need be. kBase may change too.
  virtual void ForEachListed(OperandIndex list, ListVisitor emit) = 0;
  // Brings the frame's registers up to date, before C++ reads or writes them.
  virtual void SyncFrame() {}

  // In an inlined call, a stand-in for the word at this offset of FrameLayout. The argument count
  // is an int32 then, and a missing argument the hole.
  virtual std::optional<OperandIndex> FrameOperand(int /*offset*/) { return std::nullopt; }
  // The first of this frame's arguments, all of which are then in their slots.
  virtual Memory FirstArgument() { return At(kFrame, FrameLayout::kFirstArgument); }
  virtual Source ArgumentCount() { return At(kFrame, FrameLayout::kArgumentCount); }

  // Sets the result and returns true if the variable's value is at hand. Otherwise the case loads
  // it, and its result is remembered. A global has no holder, and is the one that the cache names.
  virtual bool TryRecall(std::optional<OperandIndex> /*holder*/, Variable) { return false; }
  // A word that holds this closure, which the variable that is being loaded holds now. Null unless
  // it is worth a bet that the variable keeps it.
  virtual std::optional<Memory> WordToBetOn(Value /*closure*/) { return std::nullopt; }
  // Without a value, the variable may or may not have been written.
  virtual void NoteStore(std::optional<OperandIndex> /*holder*/, Variable,
                         std::optional<OperandIndex> /*value*/) {}

  // Where best to compute the result, once the operands are read. It may be the register of one of
  // these operands, which is then lost.
  virtual Reg ResultRegister(std::initializer_list<OperandIndex> /*expendable*/) { return kResult; }
  virtual DoubleReg ResultDouble(std::initializer_list<OperandIndex> /*expendable*/) {
    return kDoubleResult;
  }

  // Makes the result a new object without allocating it, if nothing will need its address. The
  // values are those of its slots.
  virtual bool TrySetVirtual(const Shape&, std::optional<OperandIndex> /*values*/) { return false; }
  virtual bool TrySetVirtualArray(OperandIndex /*elements*/) { return false; }
  // Sets the result to the element of such an array, or past its end to `beyond` if there is one.
  virtual bool TryVirtualElement(OperandIndex /*array*/, OperandIndex /*index*/,
                                 std::optional<Value> /*beyond*/) {
    return false;
  }

  // These write operand 0, from a temporary or from one of the two registers above.
  virtual void SetResult(Reg boxed, Types types) = 0;
  virtual void SetInt32(Reg zero_extended) = 0;
  virtual void SetDouble(DoubleReg number) = 0;
  // For the JIT: a double, given as an integer of at most so many bits besides its sign.
  virtual void SetInteger(Reg /*signed_64_bits*/, int /*bits*/) {}
  // Only the JIT takes a cell.
  virtual void SetConstant(Value constant) = 0;
  virtual void CopyToResult(OperandIndex operand) = 0;

 protected:
  ~OperandPlaces() = default;
};

}  // namespace tickvm::js
