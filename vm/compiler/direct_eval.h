// Direct eval: code that is compiled into the scope of its caller.
#pragma once

#include <memory>

#include "vm/compiler/unit.h"
#include "vm/heap/allocation.h"

namespace tickvm::js {

// One `eval(...)` in the source.
struct EvalSite : Native<EvalSite> {
  void Trace(Tracer&) {}

  std::shared_ptr<const Origin> origin;
  std::shared_ptr<const ast::ScopeInfo> scope;
  bool is_strict = false;
};

// A runtime function of the EvalSite, the caller's context and the source.
Result<Value> DirectEval(Isolate& vm, Arguments args);

}  // namespace tickvm::js
