// What the rest of the VM needs of regular expressions.

#pragma once

#include "vm/objects/function.h"

namespace tickvm::js {

// A constant that stands for the literal /source/flags, whose syntax has been checked.
Cell* NewRegExpTemplate(Isolate& vm, String* source, String* flags);

// The runtime function that evaluates a literal. Its argument is the template.
Result<Value> CreateRegExpLiteral(Isolate& vm, Arguments args);

}  // namespace tickvm::js
