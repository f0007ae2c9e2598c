// The machine code that is part of the program and never moves: the interpreter, then the stubs and
// the subroutines. The build generates it, and kStaticCode, from vm/interpreter.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tickvm/code_region.h"
#include "vm/code/frames.h"
#include "vm/code/opcodes.h"
#include "vm/code/stubs.h"

namespace tickvm::js {

struct StaticCode {
  const std::byte* start;
  // For each byte, an index into FrameRules().
  const uint8_t* rules;
  uint32_t size;
  uint32_t interpreter_size;
  // Offsets from `start`. An opcode that has no subroutine has a zero.
  std::array<uint32_t, static_cast<size_t>(Stub::kCount)> stubs;
  std::array<uint32_t, kOpcodes.size()> handlers;
  std::array<uint32_t, kOpcodes.size()> subroutines;
  // Where a script function that the handler has called returns to.
  std::array<uint32_t, kOpcodes.size()> returns;
};
extern const StaticCode kStaticCode;

// Fills the VM's tables of stubs, handlers and subroutines, and says where that code lies.
CodeRegion InstallStaticCode(IsolateData& vm);

// Of the frame that a return address leads back to.
FrameType FrameTypeAt(const std::byte* return_address);

}  // namespace tickvm::js
