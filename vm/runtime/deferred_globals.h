// Globals that cost nothing until a script first reads them. To scripts they are ordinary data
// properties from the start.
#pragma once

#include <string_view>

#include "vm/objects/object.h"

namespace tickvm::js {

// `make` must not collect.
void DeferGlobal(Isolate& vm, std::string_view name, JSObject* (*make)(Isolate& vm));

}  // namespace tickvm::js
