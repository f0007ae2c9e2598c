// The code on a jump's way from one FrameState to the one that its target expects.
#pragma once

#include <vector>

#include "vm/jit/frame_state.h"

namespace tickvm::js {

// Jumps to `failure` unless the facts hold for the value. Changes kResult and kScratch.
void EmitCheck(const FrameState& state, const Binding& binding, const ValueFacts& wanted,
               CodeLabel failure);
// The least that includes `types` and that EmitCheck() can tell.
Types CheckableTypes(Types types);

class Transition {
 public:
  Transition(FrameState from, const Bindings& to, const RegisterSet& live);

  const FrameState& from() const { return from_; }
  // The bindings of `to` whose facts are not known to hold. Only a loop's header has any.
  const Bindings& unproven() const { return unproven_; }
  bool is_empty() const {
    return unproven_.empty() && stores_.empty() && words_.empty() && doubles_.empty();
  }
  // Each may change any temporary. The checks change nothing else.
  void EmitChecks(CodeLabel failure) const;
  void EmitMoves() const;

 private:
  struct Move {
    Binding from;
    Binding to;
  };

  void FillDouble(const Move& move) const;
  void FillWord(const Move& move) const;

  FrameState from_;
  Bindings unproven_;
  Bindings stores_;
  std::vector<Move> words_;
  std::vector<Move> doubles_;
};

}  // namespace tickvm::js
