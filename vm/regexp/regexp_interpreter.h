// Runs a Program directly, for patterns that have not yet earned machine code.

#pragma once

#include <cstdint>
#include <optional>

#include "vm/regexp/program.h"

namespace tickvm::regexp {

// `subject` has the program's encoding. Each step uses up some `fuel`; if that runs out there is no
// outcome.
std::optional<Outcome> Interpret(const Program& program, int32_t* registers, const void* subject,
                                 int64_t length, int64_t position, const Workspace& workspace,
                                 int64_t& fuel);

}  // namespace tickvm::regexp
