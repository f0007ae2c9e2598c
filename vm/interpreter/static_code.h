// The machine code that is made once for the whole process and never moves: the interpreter,
// the stubs and the subroutines, in that order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tickvm/code_region.h"
#include "tickvm/profiled_vm.h"
#include "vm/code/frames.h"
#include "vm/heap/isolate_data.h"

namespace tickvm::js {

class StaticCode {
 public:
  static const StaticCode& Get();

  // Of the frame that a return address leads back to. All that is not here is JIT code.
  FrameType FrameTypeAt(const std::byte* return_address) const;
  void FillTables(IsolateData& vm) const;
  CodeRegion region() const;

 private:
  StaticCode();

  const std::byte* start_ = nullptr;
  const std::byte* interpreter_end_ = nullptr;
  std::vector<uint8_t> rules_;
  decltype(IsolateData::stubs) stubs_{};
  decltype(IsolateData::handlers) handlers_{};
  decltype(IsolateData::subroutines) subroutines_{};
  // Stands for all VMs, none of which owns this code. It is never entered.
  ExecutionState owner_state_;
  ProfiledVm owner_{owner_state_, {}};
};

}  // namespace tickvm::js
