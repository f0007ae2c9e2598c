// What compiled code needs of modules and built-ins, which define these.
// See vm/runtime/language.h for the notation of runtime functions.
#pragma once

#include <cstdint>

#include "vm/objects/string.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

// The context slot of an import holds a FixedArray that says where the exported variable is.
struct ImportSlot {
  static constexpr uint32_t kContext = 0;
  static constexpr uint32_t kSlot = 1;
};

// Defined in vm/builtins/regexp.cc.

// A constant that stands for the literal /source/flags, whose syntax has been checked.
Cell* NewRegExpTemplate(Isolate& vm, String* source, String* flags);
// The runtime function that evaluates a literal. Its argument is the template.
Result<Value> CreateRegExpLiteral(Isolate& vm, Arguments args);

namespace runtime {

// Defined in vm/builtins/async_from_sync_iterator.cc.

Function GetAsyncIterator;  // iterable -> iterator

// Defined in vm/modules/loading.cc.

Function ImportDynamically;  // the referrer's URL, specifier, options -> promise
Function GetImportMeta;      // the module's id -> object

}  // namespace runtime
}  // namespace tickvm::js
