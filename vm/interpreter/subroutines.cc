#include "vm/interpreter/subroutines.h"

#include "vm/codegen/emitter.h"
#include "vm/interpreter/generic_tier.h"

namespace tickvm::js {
namespace {

// It has a frame only during a call.
class SubroutineTier final : public GenericTier {
 public:
  SubroutineTier(MacroAssembler& masm, Opcode opcode) : GenericTier(masm, opcode) {
    if (signature_.size() > kSubroutineOperands.size()) NoSubroutine();
    for (int i = 0; i < letter_count(); ++i) {
      if (signature_[i] == 'D' || signature_[i] == 'J' || signature_[i] == 'S') continue;
      a_.Move(Word(OperandAt(i)), kSubroutineOperands[i]);
    }
  }

  void SetResult(Reg boxed, Types) override { a_.Move(kResult, boxed); }

  void Done() override {
    if (signature_.ends_with('J')) a_.Move(kResult32, false);
    a_.Return();
  }
  CodeLabel JumpTarget(OperandIndex) override {
    return a_.Defer([this] {
      a_.Move(kResult32, true);
      a_.Return();
    });
  }

  void BeginCall() override { a_.PushEmptyFrame(); }
  void Call(const Memory& target) override { a_.Call(target); }
  void EndCall(const Source&, int) override { a_.UnlinkFrame(); }
  void CallLeaf(Stub stub) override { a_.CallWhileFrameless(StubSlot(stub)); }

  Source ListSize(OperandIndex) override { NoSubroutine(); }
  void ForEachListed(OperandIndex, ListVisitor) override { NoSubroutine(); }
  void JumpByTable(OperandIndex) override { NoSubroutine(); }
  void Loop() override { NoSubroutine(); }
  void Return() override { NoSubroutine(); }

 private:
  [[noreturn]] static void NoSubroutine() {
    VM_FATAL("a bytecode that uses TryLast() has at most four operands, and no list or table");
  }
};

}  // namespace

void EmitSubroutine(StaticCodeBuilder& code, Opcode opcode) {
  code.BeginSubroutine(opcode);
  SubroutineTier tier(code.masm(), opcode);
  Emitter emitter(code.masm(), tier);
  emitter.Emit(opcode);
  code.masm().EmitDeferred();
}

}  // namespace tickvm::js
