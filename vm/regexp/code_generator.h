// Writes a Program as machine code, for a function of type MachineCode::Entry.
//
// The code is a leaf that neither moves the stack pointer nor touches a register that C++ expects
// to be preserved. So at every instruction its return address is where the call left it.

#pragma once

#include "vm/assembler/assembler.h"
#include "vm/regexp/program.h"

namespace tickvm::regexp {

// Returns false, having written nothing, for a program that must be interpreted.
bool GenerateCode(const Program& program, js::Assembler& assembler);

}  // namespace tickvm::regexp
