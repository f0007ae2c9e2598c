// Bytecode as text, for --print-bytecode and --print-code. Nothing here collects.
#pragma once

#include <string>

#include "vm/code/bytecode.h"
#include "vm/code/function.h"

namespace tickvm::js {

// One line, without its end: the source's line and column, the offset, the opcode and its operands.
std::string InstructionText(const SharedFunction& info, BytecodeOffset offset);

// A heading, every instruction, and the ranges that exception handlers cover.
std::string BytecodeListing(const SharedFunction& info);

}  // namespace tickvm::js
