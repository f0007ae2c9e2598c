// Names this process's native functions as a profile would, for the engine's listings.

#pragma once

#include <optional>
#include <string>

#include "tickvm/profiler_types.h"

namespace tickvm {

// Demangled, with its parameters. Null if no symbol covers the address, as in a stripped program.
std::optional<std::string> NameOfNativeFunction(Address address);

}  // namespace tickvm
