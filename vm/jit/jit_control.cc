// The JIT's paths: where they join, call, and leave for the interpreter.

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "vm/jit/jit_tier.h"

namespace tickvm::js {

JitTier::JitTier(MacroAssembler& masm, const Flow& flow, FrameState& state, JitCode& code)
    : a_(masm), flow_(flow), state_(state), code_(code), arrivals_(flow.nodes().size()) {}

bool JitTier::Begin(size_t index) {
  node_ = &flow_.nodes()[index];
  Arrivals& arrivals = arrivals_[index];
  const bool is_loop = instruction().opcode() == Opcode::kLoopHeader;
  if (is_loop || arrivals.bindings) {
    if (reachable_) Arrive(index);
    if (is_loop) {
      // The interpreter comes in here by returning, and a return address is judged by the byte
      // before it.
      a_.Nop();
      AddSite(*node_, SiteKind::kLoopEntry, node_->live_before);
      code_.loop_entries.push_back(code_.sites.back());
    }
    a_.Bind(LabelOf(index));
    state_.Reset(std::exchange(arrivals.bindings, std::nullopt).value_or(Bindings()));
    reachable_ = true;
  }
  if (!reachable_) return false;

  state_.KeepOnly(node_->live_before);
  ReadFeedback();
  return true;
}

void JitTier::End() {
  reachable_ = FallsThrough(instruction().opcode());
  // C++ has rewritten every slot, so all that was known of the other registers is void.
  if (instruction().opcode() == Opcode::kRestoreRegisters) {
    const Binding array = state_.Peek(instruction().reg(0));
    state_.Reset({array});
  }
}

// Where paths join, each brings the frame up to date, and what they agree on stays known. Nothing
// is known at a loop's header, because its last path has not been compiled yet.
void JitTier::Arrive(size_t index) {
  const FlowNode& target = flow_.nodes()[index];
  const bool is_loop = target.instruction.opcode() == Opcode::kLoopHeader;
  if (is_loop || target.predecessors > 1) state_.Flush(target.live_before);
  if (is_loop) return;
  std::optional<Bindings>& joined = arrivals_[index].bindings;
  if (joined) {
    FrameState::Join(*joined, state_.bindings());
  } else {
    joined = state_.bindings();
  }
}

CodeLabel JitTier::LabelOf(size_t index) {
  std::optional<CodeLabel>& label = arrivals_[index].label;
  if (!label) label = a_.NewLabel();
  return *label;
}

CodeLabel JitTier::JumpTarget(OperandIndex jump) {
  const size_t index = flow_.IndexOfTarget(*node_, IndexOf(jump));
  Arrive(index);
  return LabelOf(index);
}

void JitTier::PrepareTable(OperandIndex table) {
  for (int i = 0; i < Encoded(table); ++i) JumpTarget(EntryOf(table, i));
}

void JitTier::JumpByTable(OperandIndex table) {
  std::vector<CodeLabel> targets;
  for (int i = 0; i < Encoded(table); ++i) {
    targets.push_back(LabelOf(flow_.IndexOfTarget(*node_, IndexOf(EntryOf(table, i)))));
  }
  a_.JumpByTable(targets);
}

// The interpreter handles the interrupt, and comes back at this same header.
void JitTier::Loop() { a_.JumpIf(NotEqual(VM_ISOLATE_FIELD(interrupts), 0), Postpone()); }

void JitTier::Call(const Memory& target) {
  state_.KeepOnly(node_->live_during);
  state_.Flush(node_->live_during);
  a_.Call(target);
  AddSite(*node_, SiteKind::kCall, node_->live_during);
  state_.AfterCall();
}

void JitTier::AddSite(const FlowNode& node, SiteKind kind, const RegisterSet& valid) {
  code_.sites.push_back({a_.offset(), node.offset, kind, valid});
}

void JitTier::EmitExit(const FlowNode& node, SiteKind kind, std::span<const Binding> bindings) {
  for (const Binding& binding : bindings) {
    if (binding.dirty) state_.Store(binding);
  }
  a_.Call(StubSlot(Stub::kLeaveJit));
  AddSite(node, kind, node.live_before);
}

// An instruction's checks share one exit for as long as no value moves between machine registers.
CodeLabel JitTier::Exit(SiteKind kind) {
  if (!last_exit_ || last_exit_->kind != kind || last_exit_->version != state_.version()) {
    absl::InlinedVector<Binding, 4> dirty;
    std::ranges::copy_if(state_.bindings(), std::back_inserter(dirty), &Binding::dirty);
    last_exit_ = {a_.Defer([this, node = node_, kind, dirty = std::move(dirty)] {
                    EmitExit(*node, kind, dirty);
                  }),
                  kind, state_.version()};
  }
  return last_exit_->label;
}

void JitTier::LeaveHere(SiteKind kind) {
  EmitExit(*node_, kind, state_.bindings());
  reachable_ = false;
}

}  // namespace tickvm::js
