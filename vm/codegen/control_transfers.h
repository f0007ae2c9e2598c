// How a tier goes on from an instruction: to the next one, to a jump's target, into a call or back
// to the caller.
#pragma once

#include "vm/assembler/operands.h"
#include "vm/code/instruction.h"
#include "vm/code/stubs.h"

namespace tickvm::js {

class ControlTransfers {
 public:
  // Ends a case, and goes to the next instruction.
  virtual void Done() = 0;
  virtual CodeLabel JumpTarget(OperandIndex jump) = 0;
  // Stands for JumpTarget() before a T operand's jumps.
  virtual void PrepareTable(OperandIndex) {}
  // Takes the jump whose index is in kIndex.
  virtual void JumpByTable(OperandIndex table) = 0;
  // All of a LoopHeader.
  virtual void Loop() = 0;
  // With the result in kResult.
  virtual void Return() = 0;

  // A call that may collect or throw, whose arguments are pushed after BeginCall().
  virtual void BeginCall() {}
  virtual void Call(const Memory& target) = 0;
  virtual void EndCall(const Source& pushed, int also_pushed) = 0;
  // For Stub::kCallLeaf and the like, which keep the operands' registers.
  virtual void CallLeaf(Stub stub) = 0;

 protected:
  ~ControlTransfers() = default;
};

}  // namespace tickvm::js
