// Calling JavaScript from C++. The arguments are raw because they are copied to the callee's
// frame before anything can collect; so none may be the result of a call that can collect while
// another has already been read.
#pragma once

#include <initializer_list>
#include <span>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/heap/handles.h"

namespace tickvm::js {

// A TypeError if `callee` cannot be called.
Result<Value> Call(Isolate& vm, Handle<> callee, Value receiver, std::span<const Value> arguments);
// A TypeError if `callee` is no constructor. The result is an object.
Result<Value> Construct(Isolate& vm, Handle<> callee, std::span<const Value> arguments,
                        Handle<> new_target);
// Enters `function` with the given `new.target` and no other ceremony. Generators resume this way.
Result<Value> Enter(Isolate& vm, JSFunction* function, Value new_target);

inline Result<Value> Call(Isolate& vm, Handle<> callee, Value receiver,
                          std::initializer_list<Value> arguments = {}) {
  return Call(vm, callee, receiver, std::span(arguments.begin(), arguments.size()));
}
inline Result<Value> Construct(Isolate& vm, Handle<> callee,
                               std::initializer_list<Value> arguments = {}) {
  return Construct(vm, callee, std::span(arguments.begin(), arguments.size()), callee);
}

}  // namespace tickvm::js
