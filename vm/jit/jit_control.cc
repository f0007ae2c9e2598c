// The JIT's paths: where they join, call, and leave for the interpreter.

#include <algorithm>
#include <utility>

#include "vm/compiler/bytecode_text.h"
#include "vm/jit/jit_tier.h"
#include "vm/jit/join.h"

namespace tickvm::js {

JitTier::JitTier(Compilation& compilation, InliningId frame, JitTier* caller,
                 const RegisterSet& outer_live)
    : compilation_(compilation),
      a_(compilation.masm),
      state_(compilation.state),
      code_(compilation.code),
      id_(frame),
      frame_(code_.frame(frame)),
      caller_(caller),
      outer_live_(outer_live),
      flow_(compilation.findings.FlowOf(*frame_.function)),
      emitter_(a_, *this) {}

bool JitTier::CompileBody() {
  const Bindings* const wanted_by_caller = compilation_.context.wanted;
  for (index_ = 0; index_ < flow_.nodes().size(); index_ = next_index_) {
    next_index_ = index_ + 1;
    for (; !open_loops_.empty() && open_loops_.back().last < index_; open_loops_.pop_back()) {
      compilation_.context.wanted = open_loops_.back().wanted_outside;
    }
    if (reachable_ || IsEntered(index_)) CompileInstruction();
  }
  compilation_.context.wanted = wanted_by_caller;
  NoteTurns();
  return runs_on_into_caller_;
}

// By a jump, or from the interpreter.
bool JitTier::IsEntered(size_t index) const {
  return (!arrivals_.empty() && arrivals_.contains(index)) ||
         (!is_inlined() && flow_.nodes()[index].instruction.opcode() == Opcode::kLoopHeader);
}

bool JitTier::IsAnyEnteredBefore(size_t end) const {
  for (size_t index = index_ + 1; index < end; ++index) {
    if (IsEntered(index)) return true;
  }
  return false;
}

void JitTier::SetPosition() {
  a_.SetPosition(frame_.function->bytecode->SourceOffsetOf(node_->offset), id_);
}

void JitTier::CompileInstruction() {
  node_ = &flow_.nodes()[index_];
  const Opcode opcode = instruction().opcode();
  SetPosition();
  if (compilation_.effort == Effort::kThorough) {
    compilation_.context.distance_to_read = [this](Register reg) { return DistanceToRead(reg); };
  }
  if (compilation_.is_listed) {
    const std::string text = InstructionText(*frame_.function, node_->offset);
    a_.Annotate(is_inlined() ? text + "  [in " + std::string(frame_.function->profile_name()) + "]"
                             : text);
  }
  JoinArrivals();
  if (opcode == Opcode::kLoopHeader) EnterLoop();
  state_.KeepOnly(Live(node_->live_before));
  ReadFeedback();
  last_exit_.reset();

  if (compilation_.leaves_out_unexplored && IsUnexplored()) {
    EmitExit(SiteFor(*node_, SiteKind::kUnexplored, state_, node_->live_before));
    reachable_ = false;
    return;
  }
  reachable_ = FallsThrough(opcode);
  emitter_.Emit(opcode);
  if (back_jump_) {
    a_.Defer([this, jump = *std::exchange(back_jump_, std::nullopt)] {
      a_.Bind(jump.label);
      EmitEdge(jump.edge);
      a_.Jump(jump.edge.header);
    });
  }
  // C++ has rewritten every slot, so all that was known of the other registers is void.
  if (opcode == Opcode::kRestoreRegisters) {
    state_ = FrameState(compilation_.context, {state_.Peek(instruction().reg(0))});
  }
}

// A jump that needs moves on its way lands out of line, unless nothing else runs into its target.
void JitTier::JoinArrivals() {
  auto arrivals = arrivals_.extract(index_);
  if (!arrivals) return;
  const RegisterSet live = Live(node_->live_before);
  if (!reachable_ && arrivals.mapped().size() == 1) {
    a_.Bind(arrivals.mapped().front().label);
    state_ = std::move(arrivals.mapped().front().state);
    reachable_ = true;
    return;
  }
  std::vector<const FrameState*> paths;
  for (const Arrival& arrival : arrivals.mapped()) paths.push_back(&arrival.state);
  if (reachable_) paths.push_back(&state_);
  FrameState joined = JoinOf(paths, live);

  std::vector<CodeLabel> labels{a_.NewLabel()};
  if (reachable_) Transition(std::move(state_), joined.bindings(), live).EmitMoves();
  for (auto& [label, state] : arrivals.mapped()) {
    Transition transition(std::move(state), joined.bindings(), live);
    if (transition.is_empty()) {
      labels.push_back(label);
    } else if (!std::exchange(reachable_, true)) {
      a_.Bind(label);
      transition.EmitMoves();
    } else {
      a_.Defer([this, from = label, to = labels.front(), transition = std::move(transition)] {
        a_.Bind(from);
        transition.EmitMoves();
        a_.Jump(to);
      });
    }
  }
  for (const CodeLabel label : labels) a_.Bind(label);
  state_ = std::move(joined);
  reachable_ = true;
}

CodeLabel JitTier::ArriveAt(size_t index) {
  return arrivals_[index].emplace_back(Arrival{a_.NewLabel(), state_}).label;
}

CodeLabel JitTier::JumpTarget(OperandIndex jump) {
  const size_t target = flow_.IndexOfTarget(*node_, IndexOf(jump));
  return target <= index_ ? JumpBackTo(target) : ArriveAt(target);
}

void JitTier::Goto(OperandIndex jump) {
  const size_t target = flow_.IndexOfTarget(*node_, IndexOf(jump));
  reachable_ = false;
  if (is_inlined() && flow_.nodes()[target].instruction.opcode() == Opcode::kReturn) {
    // Each path returns by itself, so that the caller's test of the result may be decided for it.
    node_ = &flow_.nodes()[target];
    TryReturnInPlace(OperandAt(0));
  } else if (target > index_ && !IsAnyEnteredBefore(target)) {
    next_index_ = target;
    reachable_ = true;
  } else if (const CodeLabel label = JumpTarget(jump); HasStepsBeforeTarget()) {
    FinishJump();
  } else {
    a_.Jump(label);
  }
}

void JitTier::PrepareTable(OperandIndex table) {
  std::map<size_t, CodeLabel> labels;
  table_.clear();
  for (int i = 0; i < Encoded(table); ++i) {
    const OperandIndex entry = EntryOf(table, i);
    const auto [known, is_new] = labels.try_emplace(flow_.IndexOfTarget(*node_, IndexOf(entry)));
    if (is_new) known->second = JumpTarget(entry);
    table_.push_back(known->second);
  }
}

void JitTier::MoveStackTo(uint32_t register_count) {
  const auto end = static_cast<Register>(register_count);
  a_.LoadAddress(kStack, FrameSlot(FrameLayout::OffsetOf(end) + static_cast<int>(kWordSize)));
}

// The callee's frame begins where this function's ends, as if nothing had been inlined.
void JitTier::BeginCall() {
  if (frame_.keeps_arguments && instruction().opcode() == Opcode::kCallRuntime) FlushArguments();
  if (compilation_.inlines) MoveStackTo(frame_.end());
}

void JitTier::Call(const Memory& target) {
  state_.KeepOnly(Live(node_->live_during));
  state_.PrepareForCall();
  a_.Call(target);
  AddSite(SiteFor(*node_, SiteKind::kCall, state_, node_->live_during));
}

void JitTier::EndCall(const Source& pushed, int also) {
  if (compilation_.inlines) return MoveStackTo(compilation_.reserved_registers());
  a_.DropPushes(pushed, also);
}

// All but its place in the code.
Site JitTier::SiteFor(const FlowNode& node, SiteKind kind, const FrameState& state,
                      const RegisterSet& live) {
  Site site{.code_offset = 0,
            .inlining = id_,
            .bytecode_offset = node.offset,
            .kind = kind,
            .failures = static_cast<uint8_t>(kind == SiteKind::kMiss ? FailuresAt(node) : 0),
            .recovery_count = 0,
            .first_recovery = static_cast<uint32_t>(code_.recoveries.size()),
            .live_registers = Live(live)};
  const RegisterSet kept = state.WithFields(site.live_registers);
  for (const Binding& binding : state.bindings()) {
    if (binding.dirty && binding.facts.unmade == nullptr && kept.Contains(binding.reg)) {
      code_.recoveries.push_back(state.RecoveryOf(binding));
    }
  }
  AddVirtualRecoveries(state, site);
  site.recovery_count = code_.recoveries.size() - site.first_recovery;
  return site;
}

void JitTier::AddSite(Site site) {
  site.code_offset = a_.offset();
  code_.sites.push_back(site);
}

void JitTier::EmitExit(const Site& site) {
  a_.Call(StubSlot(Stub::kLeaveJit));
  AddSite(site);
}

// An instruction's checks share one exit for as long as no value moves between machine registers.
CodeLabel JitTier::Exit(SiteKind kind) {
  if (!last_exit_ || last_exit_->kind != kind || last_exit_->version != state_.version()) {
    const Site site = SiteFor(*node_, kind, state_, node_->live_before);
    last_exit_ = {a_.Defer([this, site] { EmitExit(site); }), kind, state_.version()};
  }
  return last_exit_->label;
}

}  // namespace tickvm::js
