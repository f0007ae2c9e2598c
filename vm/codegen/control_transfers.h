// How a tier goes on from an instruction: to the next one, to a jump's target, into a call or back
// to the caller.
#pragma once

#include <optional>
#include <variant>

#include "vm/assembler/operands.h"
#include "vm/code/instruction.h"
#include "vm/code/stubs.h"

namespace tickvm::js {

// What an instruction is about to call, and with what.
struct CallOperands {
  std::variant<OperandIndex, Value> callee;
  std::optional<OperandIndex> receiver{};
  std::optional<OperandIndex> new_target{};
  // The others are the operands after it.
  OperandIndex first_argument{};
  // Without one, the frame's own arguments are passed on.
  std::optional<int> argument_count = 0;
};

class ControlTransfers {
 public:
  // Ends a case, and goes to the next instruction.
  virtual void Done() = 0;
  virtual CodeLabel JumpTarget(OperandIndex jump) = 0;
  // Whether that label is still to be bound, by FinishJump(), to steps that lead to the target.
  virtual bool HasStepsBeforeTarget() const { return false; }
  virtual void FinishJump() {}
  // Ends a case with a jump that is always taken.
  virtual void Goto(OperandIndex jump) = 0;
  // Stands for JumpTarget() before a T operand's jumps.
  virtual void PrepareTable(OperandIndex) {}
  // Takes the jump whose index is in kIndex.
  virtual void JumpByTable(OperandIndex table) = 0;
  // All of a LoopHeader.
  virtual void Loop() = 0;
  // With the result in kResult.
  virtual void Return() = 0;

  // Compiles the callee in place of the call, and sets the result. If it returns false, it may
  // still have done so for some of the possible callees.
  virtual bool TryInline(const CallOperands&) { return false; }
  // All of an inlined function's Return.
  virtual bool TryReturnInPlace(OperandIndex /*value*/) { return false; }
  // The rest of the instruction is the work of the built-in that it calls.
  virtual void EnterBuiltin() {}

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
