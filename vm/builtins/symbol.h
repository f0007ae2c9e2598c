// Symbol and its prototype.
#pragma once

#include "vm/base/result.h"
#include "vm/objects/symbol.h"

namespace tickvm::js {

// "Symbol(description)". Does not collect.
Result<String*> SymbolDescriptiveString(Isolate& vm, const Symbol* symbol);

void InstallSymbol(Isolate& vm);

}  // namespace tickvm::js
