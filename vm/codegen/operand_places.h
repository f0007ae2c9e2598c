// Where a tier keeps an instruction's operands, what it knows of them, and where the result goes.
//
// The registers that it hands out are read-only. Handing one out may emit code, and in the JIT may
// move other values between registers and the frame.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>

#include "vm/assembler/operands.h"
#include "vm/code/instruction.h"
#include "vm/codegen/types.h"

namespace tickvm::js {

struct OperandFacts {
  Types types = Types::kAny;
  // Never a cell.
  std::optional<Value> constant{};
  ShapeId shape{};
};

class OperandPlaces {
 public:
  using ListVisitor = absl::FunctionRef<void(Reg value, const Source& index)>;

  virtual OperandFacts FactsOf(OperandIndex operand) const = 0;
  virtual void Learn(OperandIndex, Types, ShapeId) {}
  // Some object of this shape has just been given another.
  virtual void ForgetShape(ShapeId) {}

  // R and I operands.
  virtual Reg Boxed(OperandIndex operand) = 0;
  // The same, or for an int32 maybe only its low half.
  virtual Reg Word(OperandIndex operand) = 0;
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

  // These write operand 0, from a temporary.
  virtual void SetResult(Reg boxed, Types types) = 0;
  virtual void SetInt32(Reg zero_extended) = 0;
  virtual void SetDouble(DoubleReg number) = 0;
  virtual void SetConstant(Value no_cell) = 0;
  virtual void CopyToResult(OperandIndex operand) = 0;

 protected:
  ~OperandPlaces() = default;
};

}  // namespace tickvm::js
