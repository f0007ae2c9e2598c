// Making and throwing Error objects. Nothing here collects or runs JavaScript.
#pragma once

#include <string>
#include <string_view>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/object.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {

// A short account of any value for a message, such as `foo`, `Symbol(x)` or `#<Object>`.
std::string Describe(Isolate& vm, Value value);
std::string Describe(Isolate& vm, PropertyKey key);

// Records the current stack. `message` is UTF-8.
JSObject* NewError(Isolate& vm, ErrorType type, std::string_view message);
// The value of an error's virtual `stack` property, formatted on first use; and its assignment.
Value ErrorStack(Isolate& vm, JSObject* error);
void SetErrorStack(JSObject* error, Value stack);

template <typename... Parts>
Thrown ThrowTypeError(Isolate& vm, const Parts&... parts) {
  return ThrowError(vm, ErrorType::kTypeError, {parts...});
}
template <typename... Parts>
Thrown ThrowRangeError(Isolate& vm, const Parts&... parts) {
  return ThrowError(vm, ErrorType::kRangeError, {parts...});
}
template <typename... Parts>
Thrown ThrowReferenceError(Isolate& vm, const Parts&... parts) {
  return ThrowError(vm, ErrorType::kReferenceError, {parts...});
}
template <typename... Parts>
Thrown ThrowSyntaxError(Isolate& vm, const Parts&... parts) {
  return ThrowError(vm, ErrorType::kSyntaxError, {parts...});
}

}  // namespace tickvm::js
