// For each opcode that has a slow case, all its cases as a subroutine. JIT code calls one where
// it has no single case to bet on.
//
// The operands come in kSubroutineOperands, boxed, and a cache by its address. The result, or for
// a jump whether it is taken, comes back in rax.
#pragma once

#include "vm/code/opcodes.h"
#include "vm/codegen/x64/macro_assembler.h"

namespace tickvm::js {

void EmitSubroutine(MacroAssembler& masm, Opcode opcode, const CodeLabel& start);

}  // namespace tickvm::js
