// The interpreter: a handler for each opcode, which reads its operands from the bytecode and ends
// by jumping to the next instruction's.
#pragma once

#include "vm/code/opcodes.h"
#include "vm/interpreter/static_code_builder.h"

namespace tickvm::js {

// Stub::kInterpret and Stub::kResume.
void EmitInterpreterEntries(StaticCodeBuilder& code);
// Returns whether the JIT needs a subroutine for the opcode.
bool EmitHandler(StaticCodeBuilder& code, Opcode opcode);

}  // namespace tickvm::js
