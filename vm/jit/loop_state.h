// Chooses what a loop's header takes for granted.
//
// The header is compiled before the jumps back to it, so a thorough compilation makes several
// passes: each notes what holds at the end of a turn, and the next assumes that at the header.
// Whatever comes in without proof is checked on the way, so any choice is safe, and a check that
// the body made on each turn is now made once.
#pragma once

#include "vm/jit/frame_state.h"

namespace tickvm::js {

struct LoopKnowledge {
  // Empty if the loop is entered only from the interpreter.
  const Bindings& at_entry;
  // Null in the first pass.
  const Bindings* after_turn;
  RegisterSet live;
  RegisterSet assigned;
  // Whether to assume what the entry does not prove.
  bool bets;
  // Without this it assumes nothing that a turn could change.
  bool follows_variables = true;
};

Bindings AssumedAtHeader(const LoopKnowledge& loop, StateContext& context);

}  // namespace tickvm::js
