// The machine code of each Stub.
#pragma once

#include <array>
#include <cstddef>

#include "vm/code/stubs.h"
#include "vm/codegen/x64/macro_assembler.h"

namespace tickvm::js {

using StubLabels = std::array<CodeLabel, static_cast<size_t>(Stub::kCount)>;

// Binds all the labels but those of kInterpret and kResume, which are the interpreter's.
void EmitStubs(MacroAssembler& masm, const StubLabels& labels);

}  // namespace tickvm::js
