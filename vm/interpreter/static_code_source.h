// Writes the static code as a C++ source file: the bytes in an `asm` block, with the symbols and
// call frame information that debuggers and other profilers need, and the definition of
// kStaticCode.
#pragma once

#include <ostream>

#include "vm/interpreter/static_code_builder.h"

namespace tickvm::js {

void WriteStaticCodeSource(StaticCodeBuilder& code, std::ostream& out);

}  // namespace tickvm::js
