// The ways into a loop's header: from the code before it, from its own end, and from the
// interpreter.

#include <algorithm>
#include <utility>

#include "vm/code/tiering.h"
#include "vm/jit/jit_tier.h"
#include "vm/jit/join.h"
#include "vm/jit/loop_state.h"

namespace tickvm::js {
namespace {

// After one failure a header assumes only what the code before it proves. After two it assumes
// nothing that can fail, which is nothing at all if the interpreter can come in there.
constexpr int kMaxHeaderFailures = 2;
constexpr int kLoopAlignment = 16;

}  // namespace

CodePath JitTier::PathOf(size_t index) const {
  CodePath path{{frame_.function, flow_.nodes()[index].offset}};
  for (const JitTier* caller = caller_; caller != nullptr; caller = caller->caller_) {
    path.emplace_back(caller->frame_.function, caller->node_->offset);
  }
  return path;
}

void JitTier::EnterLoop() {
  StateContext& context = compilation_.context;
  if (!reachable_) state_ = FrameState(context);
  const bool is_thorough = compilation_.effort == Effort::kThorough;
  const int failures = FailuresAt(*node_);
  Bindings assumed;
  const bool has_checked_caches =
      is_thorough && compilation_.findings.turns_with_checked_caches.contains(PathOf(index_));
  if (is_thorough && (failures < kMaxHeaderFailures || is_inlined())) {
    const auto found = compilation_.findings.after_turn.find(PathOf(index_));
    const bool is_new = found == compilation_.findings.after_turn.end();
    compilation_.is_unsettled |= is_new;
    assumed = AssumedAtHeader({.at_entry = state_.bindings(),
                               .after_turn = is_new ? nullptr : &found->second,
                               .live = Live(node_->live_before),
                               .assigned = flow_.AssignedInLoop(index_).From(frame_.first_register),
                               .bets = failures == 0,
                               .follows_variables = failures < kMaxHeaderFailures},
                              context);
  }
  for (const Binding& binding : assumed) {
    const ValueFacts& facts = binding.facts;
    if (facts.function != nullptr) code_.mentioned.push_back(facts.function);
    if (facts.shape != ShapeId{})
      code_.mentioned.push_back(PinnedAt<Shape>(code_.isolate(), facts.shape));
  }
  const LoopHeader& loop =
      loops_.emplace(index_, LoopHeader{a_.NewLabel(), std::move(assumed), has_checked_caches})
          .first->second;
  if (reachable_) EmitEdge(EdgeTo(index_, state_));

  if (!is_inlined()) {
    const FrameState in_slots(context);
    a_.Defer([this, edge = EdgeTo(index_, in_slots),
              site = SiteFor(*node_, SiteKind::kLoopEntry, in_slots, node_->live_before)] {
      // The interpreter comes in here by returning, and a return address is judged by the byte
      // before it.
      a_.Nop();
      AddSite(site);
      code_.loop_entries.push_back({site.bytecode_offset, a_.offset()});
      if (compilation_.inlines) MoveStackTo(compilation_.reserved_registers());
      EmitEdge(edge);
      a_.Jump(edge.header);
    });
  }
  if (is_thorough) a_.Align(kLoopAlignment);
  a_.Bind(loop.label);
  state_ = FrameState(context, loop.assumed, {}, state_.last_call());
  state_.has_checked_caches = has_checked_caches;
  open_loops_.push_back(
      {index_, node_->last_of_loop, std::exchange(context.wanted, &loop.assumed)});
  reachable_ = true;
}

JitTier::LoopEdge JitTier::EdgeTo(size_t header, FrameState from) {
  const FlowNode& node = flow_.nodes()[header];
  const LoopHeader& loop = loops_.at(header);
  LoopEdge edge{Transition(std::move(from), loop.assumed, Live(node.live_before)),
                {},
                std::nullopt,
                loop.label};
  const auto exit = [&](SiteKind kind) {
    const Site site = SiteFor(node, kind, edge.transition.from(), node.live_before);
    return a_.Defer([this, site] { EmitExit(site); });
  };
  if (!edge.transition.unproven().empty()) edge.failure = exit(SiteKind::kMiss);
  if (loop.has_checked_caches && !edge.transition.from().has_checked_caches) {
    edge.outdated = exit(SiteKind::kOutdated);
  }
  return edge;
}

void JitTier::EmitEdge(const LoopEdge& edge) {
  if (edge.outdated) a_.JumpIf(compilation_.IsOutdated(), *edge.outdated);
  edge.transition.EmitChecks(edge.failure);
  edge.transition.EmitMoves();
}

CodeLabel JitTier::JumpBackTo(size_t header) {
  VM_CHECK(!back_jump_);
  LoopEdge edge = EdgeTo(header, state_);
  if (compilation_.effort == Effort::kThorough) {
    loops_.at(header).turns.push_back(state_);
    // The body has given a variable a type that the header did not expect.
    compilation_.is_unsettled |=
        std::ranges::any_of(edge.transition.unproven(), [this](const Binding& assumed) {
          return !IsSubset(state_.Peek(assumed.reg).facts.types, assumed.facts.types);
        });
  }
  if (edge.transition.is_empty() && !edge.outdated) return edge.header;
  return back_jump_.emplace(BackJump{a_.NewLabel(), std::move(edge)}).label;
}

void JitTier::FinishJump() {
  a_.Bind(back_jump_->label);
  EmitEdge(back_jump_->edge);
  a_.Jump(back_jump_->edge.header);
  back_jump_.reset();
}

// The interpreter handles an interrupt or compiles the function again, and comes back at this
// header.
void JitTier::Loop() {
  a_.JumpIf(NotEqual(VM_ISOLATE_FIELD(interrupts), 0), Postpone());
  if (!compilation_.counts) return;
  const CodeLabel spent = Exit(SiteKind::kBudgetSpent);
  a_.Update(IntOp::kSubtract, compilation_.budget(), kLoopTurnCost);
  a_.JumpIf(Less(compilation_.budget(), 0), spent);
}

void JitTier::NoteTurns() {
  if (compilation_.effort != Effort::kThorough) return;
  for (const auto& [header, loop] : loops_) {
    std::vector<const FrameState*> paths;
    for (const FrameState& turn : loop.turns) paths.push_back(&turn);
    if (!paths.empty() && std::ranges::all_of(paths, &FrameState::has_checked_caches)) {
      compilation_.findings.turns_with_checked_caches.insert(PathOf(header));
    }
    compilation_.findings.after_turn[PathOf(header)] =
        paths.empty() ? loop.assumed
                      : JoinOf(paths, Live(flow_.nodes()[header].live_before)).bindings();
  }
}

}  // namespace tickvm::js
