// The interpreter: a handler for each opcode, which reads its operands from the bytecode and ends
// by jumping to the next instruction's.
#pragma once

#include "vm/code/opcodes.h"
#include "vm/codegen/x64/macro_assembler.h"

namespace tickvm::js {

// Stub::kInterpret and Stub::kResume.
void EmitInterpreterEntry(MacroAssembler& masm, const CodeLabel& entry);
void EmitInterpreterResume(MacroAssembler& masm, const CodeLabel& resume);
// Returns whether the JIT needs a subroutine for the opcode.
bool EmitHandler(MacroAssembler& masm, Opcode opcode, const CodeLabel& start);

}  // namespace tickvm::js
