// How a VM describes its machine code, so that the stack can be walked from any instruction.
//
// A frame rule holds *before* its instruction executes. The walker looks up an interrupted pc
// exactly, and a return address at the byte before it, that is, in the call instruction.

#pragma once

#include <cstddef>
#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm {

// A general-purpose register, by its number in the instruction encoding (asmjit's id()).
using MachineRegister = uint8_t;

struct FrameRule {
  // How to reach the caller.
  enum class Link : uint8_t {
    kNone,          // Not code. A walk that gets here ends with WalkEnd::kNoUnwindRule.
    kFramePointer,  // pc = [fp + 8], sp = fp + 16, fp = [fp]. sp need only be at or below fp.
    kStackPointer,  // pc = [sp + return_offset]; fp is still the caller's.
    kPushedFp,      // pc = [sp + return_offset]; the caller's fp is in the word below that.
    kLinkRegister,  // On ARM, pc is in that register; sp and fp are still the caller's.
  };

  // The address that stands for the frame in a sample. Code events give it a name.
  enum class Identity : uint8_t {
    kHidden,    // The frame is not shown.
    kPc,        // The machine pc.
    kRegister,  // `identity_register` while that is live, else as kSlot.
    kSlot,      // [fp + identity_slot]. Zero there hides the frame.
  };

  Link link = Link::kNone;
  Identity identity = Identity::kHidden;
  MachineRegister identity_register = 0;
  // Registers are live in the interrupted frame, and in the caller of a frame that sets this.
  bool keeps_registers = false;
  // C++ called this frame, which holds the previous top exit frame in [fp + saved_exit_slot].
  // Set it wherever ExecutionState::top_exit_frame may differ from its value before the call.
  // Without it, a caller outside every region is also C++, and the walk uses that word as it is.
  bool is_entry = false;
  int16_t return_offset = 0;
  int16_t identity_slot = 0;
  int16_t saved_exit_slot = 0;
};

// A stretch of address space that holds only the VM's machine code. All that it points to must
// stay readable for the life of the VM, though the contents may change with the code.
struct CodeRegion {
  Address start = 0;
  size_t size = 0;
  const uint8_t* rule_of_byte = nullptr;  // For each byte of the region, an index into `rules`.
  const FrameRule* rules = nullptr;
  size_t rule_count = 0;
};

}  // namespace tickvm
