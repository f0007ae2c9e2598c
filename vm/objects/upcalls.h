// What objects need of the layers above them, which define these.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "vm/base/property_key.h"
#include "vm/base/result.h"
#include "vm/objects/shape.h"

namespace tickvm::js {

struct JSObject;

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

// Defined in vm/runtime/errors.cc.

// The message is the parts joined.
[[gnu::cold]] Thrown ThrowError(Isolate& vm, ErrorType type,
                                std::initializer_list<std::string_view> parts);

// Defined in vm/runtime/virtual_properties.cc.

Value ReadVirtualProperty(JSObject* holder, VirtualProperty property);
void WriteVirtualProperty(JSObject* holder, VirtualProperty property, Value value);

// Defined in vm/runtime/deferred_globals.cc.

Value MakeDeferredGlobal(Isolate& vm, PropertyKey name);

// Defined in vm/caches/property_caches.cc. See the invariants of Shape for when to call these.

void InvalidateCaches(Isolate& vm, PropertyKey key);
void InvalidateAllCaches(Isolate& vm);

}  // namespace tickvm::js
