// For each opcode that JIT code may have no single case to bet on, all its cases as a subroutine.
//
// The operands come in kSubroutineOperands, boxed, and a cache by its address. The result, or for
// a jump whether it is taken, comes back in kResult.
#pragma once

#include "vm/code/opcodes.h"
#include "vm/interpreter/static_code_builder.h"

namespace tickvm::js {

void EmitSubroutine(StaticCodeBuilder& code, Opcode opcode);

}  // namespace tickvm::js
