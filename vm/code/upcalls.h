// What functions and their frames need of the tiers above them, which define these.
#pragma once

#include <cstddef>
#include <span>

#include "tickvm/code_region.h"
#include "vm/code/frames.h"
#include "vm/code/function.h"
#include "vm/heap/isolate_data.h"

namespace tickvm::js {

// Defined in vm/codegen/frame_rules.cc.

// What each rule that the assembler records for a byte of machine code means.
std::span<const FrameRule> FrameRules();

// Defined in vm/interpreter/static_code.cc.

// Fills the VM's tables of stubs, handlers and subroutines, and says where that code lies.
CodeRegion InstallStaticCode(IsolateData& vm);
// Of the frame that a return address leads back to.
FrameType FrameTypeAt(const std::byte* return_address);

// Defined in vm/jit/tiering.cc.

// For a function whose bytecode is ready.
void StartInterpreting(SharedFunction& info);

// Generated code calls these. The first checks the stack, compiles what is due and handles
// interrupts. The others may change where their caller's frame goes on.
Result<void> PrepareCall(Isolate& vm, SharedFunction* info);
Result<Value> AttendToLoop(Isolate& vm, Arguments args);
Result<Value> LeaveJitCode(Isolate& vm, Arguments args);

}  // namespace tickvm::js
