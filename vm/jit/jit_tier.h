// The JIT's side of the emitter: one instruction at a time, whose operands it knows.
//
// How a bet is lost, for `r2 = Add r0, r1` that has only seen int32s, with r0 fresh in a machine
// register and not yet in its slot:
//
//   if r1 is no int32, or the sum overflows, jump to exit       the case, from Emitter
//   ...
//   exit: store r0 in its slot                                  out of line, from EmitExit()
//         call Stub::kLeaveJit                                  its return address is a Site
//
// LeaveJitCode() finds the Site, puts the address of the Add in the frame's identity slot, and
// changes the return address to the interpreter's, which runs the Add again and notes its new case.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/code/jit_code.h"
#include "vm/codegen/case_chooser.h"
#include "vm/codegen/control_transfers.h"
#include "vm/codegen/operand_places.h"
#include "vm/jit/flow.h"
#include "vm/jit/frame_state.h"

namespace tickvm::js {

class JitTier final : public CaseChooser, public OperandPlaces, public ControlTransfers {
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
  bool TryLast(Cases noted) override;
  bool TryPostponed() override { return false; }
  std::span<const KnownEntry> TryKnownEntries(OperandIndex cache) override;
  CodeLabel Miss() override { return Exit(SiteKind::kMiss); }
  CodeLabel Postpone() override { return Exit(SiteKind::kPostponement); }

  OperandFacts FactsOf(OperandIndex operand) const override;
  void Learn(OperandIndex operand, Types types, ShapeId shape) override;
  void ForgetShape(ShapeId shape) override { state_.ForgetShape(shape); }
  Reg Boxed(OperandIndex operand) override { return state_.Boxed(RegisterOf(operand)); }
  Reg Word(OperandIndex operand) override { return state_.Word(RegisterOf(operand)); }
  Reg BoxedOrLoaded(OperandIndex operand, Reg temporary) override;
  std::optional<DoubleReg> KeptDouble(OperandIndex operand) override;
  DoubleReg NewDouble(OperandIndex operand) override;
  Memory Pinned(OperandIndex operand) override { return At(kIsolate, Encoded(operand)); }
  Source ListSize(OperandIndex list) override { return Encoded(list); }
  void ForEachListed(OperandIndex list, ListVisitor emit) override;
  void SyncFrame() override { state_.Flush(node_->live_before); }

  void SetResult(Reg boxed, Types types) override;
  void SetInt32(Reg zero_extended) override;
  void SetDouble(DoubleReg number) override;
  void SetConstant(Value no_cell) override { state_.DefineConstant(Result(), no_cell); }
  void CopyToResult(OperandIndex operand) override;

  void Done() override {}
  CodeLabel JumpTarget(OperandIndex jump) override;
  void PrepareTable(OperandIndex table) override;
  void JumpByTable(OperandIndex table) override;
  void Loop() override;
  void Return() override { a_.PopFrameAndReturn(); }
  void Call(const Memory& target) override;
  void EndCall(const Source& pushed, int also) override { a_.DropPushes(pushed, also); }
  void CallLeaf(Stub stub) override { a_.Call(StubSlot(stub)); }

 private:
  // The jumps to one instruction so far.
  struct Arrivals {
    std::optional<CodeLabel> label;
    std::optional<Bindings> bindings;
  };
  struct LastExit {
    CodeLabel label;
    SiteKind kind;
    uint32_t version;
  };

  Instruction instruction() const { return node_->instruction; }
  int32_t Encoded(OperandIndex operand) const { return instruction().operand(IndexOf(operand)); }
  char LetterOf(OperandIndex operand) const { return instruction().KindOf(IndexOf(operand)); }
  template <typename T>
  T& PinnedOperand(OperandIndex operand) const {
    return *PinnedAt<T>(code_.isolate(), static_cast<PinnedOffset>(Encoded(operand)));
  }

  // jit_cases.cc
  void ReadFeedback();
  const PropertyCache* cache() const;
  bool HasGivenUp() const;

  // jit_operands.cc
  Register RegisterOf(OperandIndex operand) const;
  Register Result();

  // jit_control.cc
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
  bool has_case_ = false;
  std::optional<LastExit> last_exit_;
  std::vector<KnownEntry> known_entries_;
};

}  // namespace tickvm::js
