// Names what a script tried to call, for the error that says it cannot.
#pragma once

#include <string>

#include "vm/base/value.h"

namespace tickvm::js {

// The dotted name, such as `config.load`, by which the instruction that called C++ knows `callee`.
// If it has none, an account of the value.
std::string DescribeCallee(Isolate& vm, Value callee);

}  // namespace tickvm::js
