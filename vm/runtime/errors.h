// Making and throwing Error objects. Nothing here collects or runs JavaScript.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "vm/heap/handles.h"
#include "vm/objects/object.h"
#include "vm/base/result.h"

namespace tickvm::js {

enum class ErrorType : uint8_t {
  kError,
  kEvalError,
  kRangeError,
  kReferenceError,
  kSyntaxError,
  kTypeError,
  kUriError,
  kAggregateError,
};

// A short account of any value for a message, such as `foo`, `Symbol(x)` or `#<Object>`.
std::string Describe(Isolate& vm, Value value);
std::string Describe(Isolate& vm, PropertyKey key);

// Records the current stack. `message` is UTF-8.
JSObject* NewError(Isolate& vm, ErrorType type, std::string_view message);
// The value of an error's virtual `stack` property, formatted on first use; and its assignment.
Value ErrorStack(Isolate& vm, JSObject* error);
void SetErrorStack(JSObject* error, Value stack);

// The message is the parts joined.
[[gnu::cold]] Thrown ThrowError(Isolate& vm, ErrorType type,
                                std::initializer_list<std::string_view> parts);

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
