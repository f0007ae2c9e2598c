// What a module's bytecode relies on. See vm/runtime/language.h for the notation.
#pragma once

#include <cstdint>

#include "vm/runtime/language.h"

namespace tickvm::js {

// The context slot of an import holds a FixedArray that says where the exported variable is.
struct ImportSlot {
  static constexpr uint32_t kContext = 0;
  static constexpr uint32_t kSlot = 1;
};

namespace runtime {

Function ImportDynamically;  // the referrer's URL, specifier -> promise
Function GetImportMeta;      // the module's id -> object

}  // namespace runtime
}  // namespace tickvm::js
