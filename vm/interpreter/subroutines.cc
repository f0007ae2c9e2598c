#include "vm/interpreter/subroutines.h"

#include "vm/codegen/x64/emitter.h"
#include "vm/interpreter/generic_tier.h"

namespace tickvm::js {
namespace {

// It has a frame only during a call.
class SubroutineTier final : public GenericTier {
 public:
  SubroutineTier(MacroAssembler& masm, Opcode opcode) : GenericTier(masm, opcode) {
    for (int i = 0; i < static_cast<int>(signature_.size()); ++i) {
      if (signature_[i] != 'D' && signature_[i] != 'J') a_.mov(Word(i), kSubroutineOperands[i]);
    }
  }

  void Done() override {
    if (signature_.ends_with('J')) a_.xor_(eax, eax);
    a_.ret();
  }
  void SetResult(const Gp& boxed, Types) override { a_.Move(rax, boxed); }
  CodeLabel JumpTarget(int) override {
    return a_.Defer([this] {
      a_.mov(eax, 1);
      a_.ret();
    });
  }

  void BeginCall() override { a_.PushEmptyFrame(); }
  void Call(const Mem& target) override { a_.call(target); }
  void EndCall(const Quantity&, int) override {
    a_.leave();
    a_.SetRule(Rule::kFrameless);
  }
  void CallLeaf(Stub stub) override { a_.call(a_.StubSlot(stub)); }

  Quantity ListSize(int, const Gp&) override { NoSubroutine(); }
  void ForEachListed(int, absl::FunctionRef<void(Gp, Quantity)>) override { NoSubroutine(); }
  void JumpByTable(int) override { NoSubroutine(); }
  void Loop() override { NoSubroutine(); }
  void Return() override { NoSubroutine(); }

 private:
  [[noreturn]] static void NoSubroutine() { VM_FATAL("this bytecode cannot be a subroutine"); }
};

}  // namespace

void EmitSubroutine(MacroAssembler& a, Opcode opcode, const CodeLabel& start) {
  a.SetRule(Rule::kFrameless);
  a.align(asmjit::AlignMode::kCode, 16);
  a.bind(start);
  SubroutineTier tier(a, opcode);
  Emitter emitter(a, tier);
  emitter.Emit(opcode);
  a.EmitDeferred();
}

}  // namespace tickvm::js
