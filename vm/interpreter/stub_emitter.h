// The machine code of each Stub.
#pragma once

#include "vm/interpreter/static_code_builder.h"

namespace tickvm::js {

// All but kInterpret and kResume, which are the interpreter's.
void EmitStubs(StaticCodeBuilder& code);

}  // namespace tickvm::js
