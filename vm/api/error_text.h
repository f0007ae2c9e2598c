// What a status says about an exception. Nothing here runs JavaScript.
#pragma once

#include <string>

#include "vm/compiler/compiler.h"
#include "vm/heap/isolate.h"

namespace tickvm::internal {

// An error's stack, or "Uncaught " and an account of any other value.
std::string ExceptionText(js::Isolate& vm, js::Value exception);

// Three lines: the place, the text there, and a mark under the fault.
std::string SiteText(const js::SyntaxErrorSite& site);

}  // namespace tickvm::internal
