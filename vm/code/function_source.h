// Where a function's text is, and how to compile it.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "vm/code/function.h"
#include "vm/code/script.h"
#include "vm/heap/tracer.h"

namespace tickvm::parser {
class ScopeInfo;
}

namespace tickvm::js {

class FunctionSource {
 public:
  virtual ~FunctionSource() = default;

  // Ends in BytecodeBuilder::Finish(), or throws. Does not collect.
  virtual Result<void> Compile(Isolate& vm, SharedFunction* info) = 0;
  // The source offsets of what Function.prototype.toString gives.
  virtual SourceRange range() const = 0;
  virtual std::shared_ptr<const Script> script() const = 0;
  // Such as "Disc.area"; empty for an anonymous function and for top-level code.
  virtual std::string_view inferred_name() const = 0;
  // The source offset of the parameter list's `(`.
  virtual uint32_t position() const = 0;
  // Names the variables in its closures' contexts. Null for the global scope.
  virtual const parser::ScopeInfo* outer_scope() const { return nullptr; }
  virtual void Trace(Tracer&) {}
};

}  // namespace tickvm::js
