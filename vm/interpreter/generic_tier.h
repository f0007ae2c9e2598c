// What the interpreter's handlers and the JIT's subroutines share: each serves every instruction
// of an opcode, so it has all the cases, and knows nothing of the operands but where they are.
#pragma once

#include "vm/codegen/tier.h"

namespace tickvm::js {

class GenericTier : public Tier {
 public:
  bool Try(Cases self, Cases also_covered) final;
  bool TrySlow(Cases noted) final;
  bool TryRare() final;
  CodeLabel Miss() final { return miss_; }
  CodeLabel Postpone() final { return postponed_; }

  Types TypesOf(int operand) const final;
  Gp Boxed(int operand) final;
  Gp Word(int operand) final { return kValueRegisters[operand]; }
  Gp BoxedOrLoaded(int operand, const Gp&) final { return Boxed(operand); }
  Xmm NewDouble(int operand) final { return DoubleRegister(operand); }
  Mem Pinned(int operand) final { return qword_ptr(Word(operand)); }

  void SetInt32(const Gp& zero_extended) final;
  void SetDouble(const Xmm& number) final;
  void SetConstant(Value no_cell) final;
  void CopyToResult(int operand) final { SetResult(Boxed(operand), Types::kAny); }

  bool has_slow_case() const { return has_slow_case_; }

 protected:
  GenericTier(MacroAssembler& masm, Opcode opcode)
      : a_(masm), opcode_(opcode), signature_(InfoOf(opcode).signature) {}

  MacroAssembler& a_;
  const Opcode opcode_;
  const std::string_view signature_;
  Cases current_case_ = kNoCase;

 private:
  CodeLabel miss_ = a_.newLabel();
  const CodeLabel postponed_ = a_.newLabel();
  bool has_slow_case_ = false;
};

}  // namespace tickvm::js
