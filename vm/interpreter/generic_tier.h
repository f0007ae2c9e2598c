// What the interpreter's handlers and the JIT's subroutines share: each serves every instruction
// of an opcode, so it has all the cases, and knows nothing of the operands but where they are.
#pragma once

#include <string_view>

#include "vm/codegen/case_chooser.h"
#include "vm/codegen/control_transfers.h"
#include "vm/codegen/macro_assembler.h"
#include "vm/codegen/operand_places.h"

namespace tickvm::js {

class GenericTier : public CaseChooser, public OperandPlaces, public ControlTransfers {
 public:
  bool Try(Cases self, Cases also_covered) final;
  bool TryLast(Cases noted) final;
  bool TryPostponed() final;
  CodeLabel Miss() final { return miss_; }
  CodeLabel Postpone() final { return postponed_; }

  ValueFacts FactsOf(OperandIndex operand) const final;
  Reg Boxed(OperandIndex operand) final;
  Reg Word(OperandIndex operand) final { return kValueRegisters[IndexOf(operand)]; }
  Reg BoxedOrLoaded(OperandIndex operand, Reg) final { return Boxed(operand); }
  DoubleReg NewDouble(OperandIndex operand) final { return DoubleRegister(IndexOf(operand)); }
  Memory Pinned(OperandIndex operand) final { return At(Word(operand)); }

  void SetInt32(Reg zero_extended) final;
  void SetDouble(DoubleReg number) final;
  void SetConstant(Value no_cell) final;
  void CopyToResult(OperandIndex operand) final { SetResult(Boxed(operand), Types::kAny); }

  void Goto(OperandIndex jump) final { a_.Jump(JumpTarget(jump)); }

  // If so, JIT code may have no case to bet on, and needs a subroutine.
  bool has_last_case() const { return has_last_case_; }

 protected:
  GenericTier(MacroAssembler& masm, Opcode opcode)
      : a_(masm), opcode_(opcode), signature_(InfoOf(opcode).signature) {}
  ~GenericTier() = default;

  int letter_count() const { return static_cast<int>(signature_.size()); }

  MacroAssembler& a_;
  const Opcode opcode_;
  const std::string_view signature_;
  Cases current_case_ = kNoCase;

 private:
  CodeLabel miss_ = a_.NewLabel();
  const CodeLabel postponed_ = a_.NewLabel();
  bool has_last_case_ = false;
};

}  // namespace tickvm::js
