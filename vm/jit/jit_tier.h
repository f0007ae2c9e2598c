// The JIT's side of the emitter, for one function or one inlined call of it: an instruction at a
// time, whose operands it knows.
//
// How a bet is lost, for `r2 = Add r0, r1` that has only seen int32s, with r0 fresh in a machine
// register and not yet in its slot:
//
//   if r1 is no int32, or the sum overflows, jump to exit       the case, from Emitter
//   ...
//   exit: call Stub::kLeaveJit                                  its return address is a Site
//
// LeaveJitCode() finds the Site, whose Recovery says which machine register held r0, and fills r0's
// slot. It links the frames of any inlined calls, and returns to the interpreter, which runs the
// Add again and notes its new case.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "vm/code/jit_code.h"
#include "vm/codegen/case_chooser.h"
#include "vm/codegen/control_transfers.h"
#include "vm/codegen/emitter.h"
#include "vm/codegen/operand_places.h"
#include "vm/jit/compilation.h"
#include "vm/jit/flow.h"
#include "vm/jit/frame_state.h"
#include "vm/jit/transition.h"

namespace tickvm::js {

class JitTier final : public CaseChooser, public OperandPlaces, public ControlTransfers {
 public:
  // `outer_live` is what stays live throughout: its callers' registers, and its own frame's header.
  JitTier(Compilation& compilation, InliningId frame, JitTier* caller,
          const RegisterSet& outer_live);

  // Returns whether an inlined call ends by running on into the code that follows.
  bool CompileBody();

  bool Try(Cases self, Cases also_covered) override;
  bool TryLast(Cases noted) override;
  bool TryPostponed() override { return false; }
  std::span<const KnownEntry> TryKnownEntries(OperandIndex object, OperandIndex cache) override;
  const Field<Value>* KnownGlobal() override;
  CodeLabel Miss() override { return Exit(SiteKind::kMiss); }
  CodeLabel Postpone() override { return Exit(SiteKind::kPostponement); }

  ValueFacts FactsOf(OperandIndex operand) const override;
  void Learn(OperandIndex operand, const ValueFacts& facts) override;
  void LearnResultIsOneOf(std::vector<Value> closures) override;
  void ForgetShape(ShapeId shape) override { state_.ForgetShape(shape); }
  Reg Boxed(OperandIndex operand) override { return state_.Boxed(RegisterOf(operand)); }
  Reg Word(OperandIndex operand) override { return state_.Word(RegisterOf(operand)); }
  Reg BoxedOrLoaded(OperandIndex operand, Reg temporary) override;
  std::optional<DoubleReg> KeptDouble(OperandIndex operand) override;
  DoubleReg NewDouble(OperandIndex operand) override;
  std::optional<Reg> KeptInteger(OperandIndex operand) override {
    return state_.KeptInteger(RegisterOf(operand));
  }
  std::optional<Reg> KeptInt32(OperandIndex operand) override;
  Memory Pinned(OperandIndex operand) override { return At(kIsolate, Encoded(operand)); }
  Source ListSize(OperandIndex list) override { return Encoded(list); }
  void ForEachListed(OperandIndex list, ListVisitor emit) override;
  void SyncFrame() override { state_.Flush(node_->live_before); }
  std::optional<OperandIndex> FrameOperand(int offset) override;
  Memory FirstArgument() override;
  Source ArgumentCount() override;
  bool TryRecall(std::optional<OperandIndex> holder, Variable variable) override;
  std::optional<Memory> WordToBetOn(Value closure) override;
  void NoteStore(std::optional<OperandIndex> holder, Variable variable,
                 std::optional<OperandIndex> value) override;

  Reg ResultRegister(std::initializer_list<OperandIndex> expendable) override;
  DoubleReg ResultDouble(std::initializer_list<OperandIndex> expendable) override;
  bool TrySetVirtual(const Shape& shape, std::optional<OperandIndex> values) override;
  bool TrySetVirtualArray(OperandIndex elements) override;
  bool TryVirtualElement(OperandIndex array, OperandIndex index,
                         std::optional<Value> beyond) override;
  void SetResult(Reg boxed, Types types) override;
  void SetInt32(Reg zero_extended) override;
  void SetDouble(DoubleReg number) override;
  void SetInteger(Reg signed_64_bits, int bits) override;
  void SetConstant(Value constant) override;
  void CopyToResult(OperandIndex operand) override { CopyToResult(RegisterOf(operand)); }

  void Done() override {}
  CodeLabel JumpTarget(OperandIndex jump) override;
  bool HasStepsBeforeTarget() const override { return back_jump_.has_value(); }
  void FinishJump() override;
  void Goto(OperandIndex jump) override;
  void PrepareTable(OperandIndex table) override;
  void JumpByTable(OperandIndex) override { a_.JumpByTable(table_); }
  void Loop() override;
  void Return() override { a_.PopFrameAndReturn(); }
  bool TryInline(const CallOperands& operands) override;
  bool TryReturnInPlace(OperandIndex value) override;
  void EnterBuiltin() override;
  void BeginCall() override;
  void Call(const Memory& target) override;
  void EndCall(const Source& pushed, int also) override;
  void CallLeaf(Stub stub) override { a_.Call(StubSlot(stub)); }

 private:
  // A forward jump, whose label is bound once all the paths to its target are known.
  struct Arrival {
    CodeLabel label;
    FrameState state;
  };
  struct LoopHeader {
    CodeLabel label;
    Bindings assumed;
    bool has_checked_caches;
    // The states at the jumps back to it.
    std::vector<FrameState> turns{};
  };
  struct OpenLoop {
    size_t header;
    size_t last;
    const Bindings* wanted_outside;
  };
  // The way into a loop's header, with where it leaves if an assumption fails.
  struct LoopEdge {
    Transition transition;
    CodeLabel failure;
    // Only if the edge must check the caches.
    std::optional<CodeLabel> outdated;
    CodeLabel header;
  };
  struct BackJump {
    CodeLabel label;
    LoopEdge edge;
  };
  struct LastExit {
    CodeLabel label;
    SiteKind kind;
    uint32_t version;
  };
  using Input = std::variant<Register, Value>;
  struct InlinedCall {
    Input callee;
    Input receiver;
    std::optional<Input> new_target;
    std::vector<Input> arguments;
    // As the interpreter would push them, with the receiver.
    uint32_t pushed_words;
    // The callee has been a bound method, whose target is what to inline.
    bool is_bound = false;
  };

  bool is_inlined() const { return caller_ != nullptr; }
  Instruction instruction() const { return node_->instruction; }
  int32_t Encoded(OperandIndex operand) const { return instruction().operand(IndexOf(operand)); }
  template <typename T>
  T& PinnedOperand(OperandIndex operand) const {
    return *PinnedAt<T>(code_.isolate(), static_cast<PinnedOffset>(Encoded(operand)));
  }
  // Of the whole frame, given those of this function.
  RegisterSet Live(const RegisterSet& own) const {
    return is_inlined() ? outer_live_ | own.From(frame_.first_register) : own;
  }

  // jit_cases.cc
  int FailuresAt(const FlowNode& node) const {
    return frame_.function->bytecode->FailuresAt(node.offset);
  }
  void ReadFeedback();
  const PropertyCache* cache() const;
  bool IsUnexplored() const;
  bool HasGivenUp() const;
  CacheEntry& RelyOn(const CacheEntry& entry, PropertyKey key);
  std::vector<const CacheEntry*> EntriesToBetOn(const PropertyCache& cache, ShapeId known) const;

  // jit_operands.cc
  Register RegisterOf(OperandIndex operand) const;
  absl::InlinedVector<Register, 2> RegistersOf(std::initializer_list<OperandIndex> operands) const;
  HeldVariable VariableOf(std::optional<OperandIndex> holder, Variable variable);
  RegisterSet KeptBesidesResult() const;
  Register Result();
  uint32_t DistanceToRead(Register reg) const;
  void CopyToResult(Register value);
  void FlushArguments();

  // jit_objects.cc
  std::optional<Register> VirtualField(std::optional<OperandIndex> holder, Variable variable) const;
  void StoreInField(Register field, Register value);
  void AddVirtualRecoveries(const FrameState& state, const Site& site);

  // jit_control.cc
  bool IsEntered(size_t index) const;
  bool IsAnyEnteredBefore(size_t end) const;
  void SetPosition();
  void CompileInstruction();
  void JoinArrivals();
  CodeLabel ArriveAt(size_t index);
  void MoveStackTo(uint32_t register_count);
  Site SiteFor(const FlowNode& node, SiteKind kind, const FrameState& state,
               const RegisterSet& live);
  void AddSite(Site site);
  void EmitExit(const Site& site);
  CodeLabel Exit(SiteKind kind);

  // jit_loops.cc
  CodePath PathOf(size_t index) const;
  void EnterLoop();
  LoopEdge EdgeTo(size_t header, FrameState from);
  void EmitEdge(const LoopEdge& edge);
  CodeLabel JumpBackTo(size_t header);
  void NoteTurns();

  // jit_inlining.cc
  std::optional<InlinedCall> DescribeCall(const CallOperands& operands) const;
  ValueFacts FactsOf(const Input& input) const;
  CompiledFrame FrameFor(SharedFunction& callee, const InlinedCall& call) const;
  bool MayInline(SharedFunction* callee, const InlinedCall& call) const;
  bool MayInlineLoop(SharedFunction& builtin, const InlinedCall& call) const;
  void Expect(Register reg, const ValueFacts& facts);
  void ExpectDenseArrayAndFunction(const InlinedCall& call);
  bool TryInlineBoundMethod(InlinedCall call);
  bool InlineChoices(const std::vector<Value>& closures, const InlinedCall& call);
  bool Inline(SharedFunction& callee, const InlinedCall& call);
  void JumpPastCall();

  Compilation& compilation_;
  MacroAssembler& a_;
  FrameState& state_;
  JitCode& code_;
  const InliningId id_;
  const CompiledFrame frame_;
  JitTier* const caller_;
  const RegisterSet outer_live_;
  const Flow& flow_;
  Emitter emitter_;
  // By the index of their target.
  std::map<size_t, std::vector<Arrival>> arrivals_;
  std::map<size_t, LoopHeader> loops_;
  // Those around the instruction, outermost first.
  std::vector<OpenLoop> open_loops_;
  bool reachable_ = true;
  bool runs_on_into_caller_ = false;

  size_t index_ = 0;
  size_t next_index_ = 0;
  const FlowNode* node_ = nullptr;
  bool has_case_ = false;
  std::optional<LastExit> last_exit_;
  std::optional<BackJump> back_jump_;
  // What the result is being loaded from.
  std::optional<HeldVariable> loading_;
  std::vector<CodeLabel> table_;
  std::vector<KnownEntry> known_entries_;
};

}  // namespace tickvm::js
