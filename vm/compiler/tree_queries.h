// Questions about a function's syntax tree whose answers allow shorter code. None looks inside
// an inner function, and none recurses.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "vm/compiler/unit.h"

namespace tickvm::js {

// Whether some node in the trees may pass `test`. True as well if they are too large to search at
// a constant cost. Null trees are skipped.
bool MayContain(std::span<ast::Expression* const> trees,
                absl::FunctionRef<bool(const ast::Node&)> test);

// Whether compiling it twice is cheap and changes nothing.
bool IsRepeatable(ast::Expression* expression);

inline bool IsPatternNode(const ast::Expression* target) {
  return target->Is<ast::ArrayPattern>() || target->Is<ast::ObjectPattern>();
}

// Whether its value is never an object.
bool IsAlwaysPrimitive(const ast::Expression* expression);

// Whether `expression` names `variable`, and nothing can hide it.
bool RefersTo(const ast::Expression* expression, const ast::Variable* variable);

// Whether it is `f.apply(receiver, arguments)`.
bool ForwardsArguments(const ast::Call& call, const ast::Variable* arguments);

// Succeeds if the function only reads `arguments.length` and `arguments[i]`, or forwards its
// arguments, so that it needs no object for them. The parameters that were in the context for
// the object's sake then go back to their registers.
bool TryElideArguments(ast::Function& function);

}  // namespace tickvm::js
