// The state of the frame at each instruction, which the assembler records as it goes. This is what
// lets the profiler, and a debugger, walk the stack from anywhere.
#pragma once

#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm::js {

// How much of the link to the caller has been built.
enum class FrameLink : uint8_t {
  kFrameless,  // The return address is where the call left it.
  kPushed,     // The stack's top holds the caller's frame pointer, then the return address.
  kLinked,     // The frame pointer points to those two.
};
inline constexpr int kFrameLinkCount = 3;

// What says which function the frame belongs to.
enum class FrameRole : uint8_t {
  kStub,         // Nothing, so its time counts for the caller.
  kNamedInSlot,  // The identity slot: built-ins, and the interpreter during a call.
  kInterpreter,  // The bytecode pointer's register.
  kJit,          // The program counter.
  kEntry,        // Nothing; C++ called it, and it holds C++'s registers.
};
inline constexpr int kFrameRoleCount = 5;

// Holds from `code_offset` up to the next mark's.
struct CodeMark {
  uint32_t code_offset = 0;
  uint32_t source_offset = 0;
  // Whose source that is.
  InliningId inlining = InliningId::kNone;
  FrameLink link = FrameLink::kFrameless;
  FrameRole role = FrameRole::kStub;
};

}  // namespace tickvm::js
