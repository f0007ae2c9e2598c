// Quick access to a sloppy function's `arguments`, whose elements are not dense.
#pragma once

#include <cstdint>

#include "vm/objects/object.h"

namespace tickvm::js {

// The hole unless `object` is such an object and has not had this element redefined.
Value PeekMappedArgument(const JSObject* object, uint32_t index);

}  // namespace tickvm::js
