// The JIT's side of the emitter: one instruction at a time, whose operands it knows.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/code/jit_code.h"
#include "vm/codegen/tier.h"
#include "vm/jit/flow.h"
#include "vm/jit/frame_state.h"

namespace tickvm::js {

class JitTier final : public Tier {
 public:
  JitTier(MacroAssembler& masm, const Flow& flow, FrameState& state, JitCode& code);

  // Joins the paths that lead to the instruction. Returns false if there is none.
  bool Begin(size_t index);
  // Whether the instruction has a cache that shows it never ran.
  bool IsUnexplored() const;
  // Emits a way out to the interpreter, and ends the path.
  void LeaveHere(SiteKind kind);
  void End();

  bool Try(Cases self, Cases also_covered) override;
  bool TrySlow(Cases noted) override;
  bool TryRare() override { return false; }
  std::span<const KnownEntry> TryKnownEntries(int cache) override;
  CodeLabel Miss() override { return Exit(SiteKind::kMiss); }
  CodeLabel Postpone() override { return Exit(SiteKind::kPostponement); }
  void Done() override {}

  bool speculates() const override { return true; }
  int failures() const override { return failures_; }
  bool Expects(Cases cases) const override { return (instruction().cases() & cases) != 0; }
  std::optional<uint8_t> hint() const override;

  Types TypesOf(int operand) const override;
  std::optional<Value> ConstantOf(int operand) const override;
  ShapeId ShapeOf(int operand) const override { return state_.Peek(RegisterOf(operand)).shape; }
  void Learn(int operand, Types types, ShapeId shape) override;
  void ForgetShape(ShapeId shape) override { state_.ForgetShape(shape); }

  Gp Boxed(int operand) override { return state_.Boxed(RegisterOf(operand)); }
  Gp Word(int operand) override { return state_.Word(RegisterOf(operand)); }
  Gp BoxedOrLoaded(int operand, const Gp& temporary) override;
  std::optional<Xmm> KeptDouble(int operand) override;
  Xmm NewDouble(int operand) override { return state_.NewDouble(RegisterOf(operand)); }
  Mem Pinned(int operand) override { return qword_ptr(kIsolate, instruction().operand(operand)); }
  Quantity ListSize(int list, const Gp&) override { return instruction().operand(list); }
  void ForEachListed(int list, absl::FunctionRef<void(Gp, Quantity)> emit) override;

  void SetResult(const Gp& boxed, Types types) override;
  void SetInt32(const Gp& zero_extended) override;
  void SetDouble(const Xmm& number) override;
  void SetConstant(Value no_cell) override { state_.DefineConstant(Result(), no_cell); }
  void CopyToResult(int operand) override { state_.Copy(RegisterOf(0), RegisterOf(operand)); }

  CodeLabel JumpTarget(int operand) override;
  void PrepareTable(int table) override;
  void JumpByTable(int table) override;
  void Loop() override;
  void Return() override { a_.PopFrameAndReturn(Rule::kJitFrameless); }

  void Call(const Mem& target) override;
  void EndCall(const Quantity& pushed, int also_pushed) override;
  void CallLeaf(Stub stub) override { a_.call(a_.StubSlot(stub)); }
  void SyncFrame() override { state_.Flush(node_->live_before); }

 private:
  // The jumps to one instruction so far.
  struct Arrivals {
    CodeLabel label;
    std::optional<Bindings> bindings;
  };
  struct LastExit {
    CodeLabel label;
    SiteKind kind;
    uint32_t version;
  };

  Instruction instruction() const { return node_->instruction; }
  Register RegisterOf(int operand) const;
  Register Result();
  template <typename T>
  T& PinnedOperand(int operand) const {
    return *PinnedAt<T>(code_.isolate(), static_cast<PinnedOffset>(instruction().operand(operand)));
  }
  const PropertyCache* cache() const;
  bool HasGivenUp() const;
  void Arrive(size_t index);
  CodeLabel LabelOf(size_t index);
  CodeLabel Exit(SiteKind kind);
  void EmitExit(const FlowNode& node, SiteKind kind, std::span<const Binding> bindings);
  void AddSite(const FlowNode& node, SiteKind kind, const RegisterSet& valid);

  MacroAssembler& a_;
  const Flow& flow_;
  FrameState& state_;
  JitCode& code_;
  std::vector<Arrivals> arrivals_;
  bool reachable_ = true;

  const FlowNode* node_ = nullptr;
  int failures_ = 0;
  bool has_case_ = false;
  std::optional<LastExit> last_exit_;
  std::vector<KnownEntry> known_entries_;
};

}  // namespace tickvm::js
