// Chooses the state in which code goes on where several paths meet.
#pragma once

#include <span>

#include "vm/jit/frame_state.h"

namespace tickvm::js {

// Keeps the facts that hold on every path. Values stay in the machine registers of one path, so
// that it needs no Transition: the first of those that made their last call longest ago.
FrameState JoinOf(std::span<const FrameState* const> paths, const RegisterSet& live);

// Hands out each machine register once.
class FreeRegisters {
 public:
  // Each gives kNowhere if the register is that, or taken.
  int8_t TakeWord(int8_t index) { return Take(words_, index); }
  int8_t TakeDouble(int8_t index) { return Take(doubles_, index); }
  int8_t TakeAnyWord();
  int8_t TakeAnyDouble();

 private:
  static int8_t Take(uint32_t& free, int8_t index);

  uint32_t words_ = (1U << kValueRegisters.size()) - 1;
  uint32_t doubles_ = (1U << kDoubleRegisterCount) - 1;
};

}  // namespace tickvm::js
