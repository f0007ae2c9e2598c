// One pass over a function and all that is inlined in it, and what its JitTiers share.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "vm/code/jit_code.h"
#include "vm/jit/flow.h"
#include "vm/jit/frame_state.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {

class JitTier;

// An instruction, and the inlined calls that lead to it.
using CodePath = std::vector<std::pair<const SharedFunction*, BytecodeOffset>>;

// What one pass hands on to the next.
struct Findings {
  const Flow& FlowOf(const SharedFunction& info) {
    return flows.try_emplace(&info, info).first->second;
  }

  absl::node_hash_map<const SharedFunction*, Flow> flows;
  // What held at the end of each loop's turn.
  std::map<CodePath, Bindings> after_turn;
  // The loops whose turns have checked the caches since their last call.
  std::set<CodePath> turns_with_checked_caches;
  // The instructions whose objects must really be made.
  std::set<CodePath> escapes;
  bool has_given_up_on_objects = false;
};

struct Compilation {
  Compilation(SharedFunction& info, Effort effort, Findings& findings);
  ~Compilation();

  InliningId AddFrame(const CompiledFrame& frame);
  // It lasts as long as this, since its deferred code is emitted at the very end.
  JitTier& NewTier(InliningId frame, JitTier* caller, const RegisterSet& outer_live);
  // Returns whether any virtual object has escaped, so that this pass's code is wrong.
  bool NoteEscapes();
  Memory budget() const;
  Condition IsOutdated() const;
  // How many registers the frame has room for, except during a call.
  uint32_t reserved_registers() const {
    return inlines ? RegisterSet::kTracked : code.function->register_count;
  }

  JitCode& code;
  Findings& findings;
  const Effort effort;
  const bool is_listed;
  const bool inlines;
  // It spends the code's budget, so as to be compiled thoroughly once that is used up.
  const bool counts;
  const bool leaves_out_unexplored;
  // One check covers all the cache entries that the code relies on, until the next call.
  const bool checks_caches_together;
  MacroAssembler masm;
  StateContext context;
  FrameState state;
  // Some loop would gain from another pass.
  bool is_unsettled = false;
  uint32_t inlined_bytes = 0;
  // What ValueFacts::choices point to.
  std::deque<std::vector<Value>> choices;
  std::deque<std::pair<CodePath, VirtualObject>> virtual_objects;

 private:
  absl::flat_hash_map<uint64_t, PinnedOffset> constants_;
  std::vector<std::unique_ptr<JitTier>> tiers_;
};

}  // namespace tickvm::js
