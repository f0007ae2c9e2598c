// Lets a console look inside a value without running any script.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tickvm/value.h"

namespace tickvm {

class Vm;

// The object behind a Proxy, or behind a chain of them; null if one is revoked. Any other value is
// given back as it is.
Value SkipProxies(const Value& value);

// What the engine made an object as, whatever its prototype and tag now say: "Map", "Date",
// "Error", "Number", "Proxy", "Module", "Map Iterator", "TypedArray" and the like. It is "Object"
// for an ordinary object, and empty for a primitive.
std::string_view BuiltInKindOf(const Value& value);

struct IteratorPreview {
  // If set, the iterator gives pairs, and `values` has each key and then its value.
  bool gives_entries = false;
  std::vector<Value> values;
};

// What the iterator of a Map or a Set has still to give. It stays where it is.
std::optional<IteratorPreview> PreviewIterator(const Value& iterator);

// As Vm::TakeUnhandledRejection, but it gives the promise itself.
std::optional<Value> TakeUnhandledPromise(Vm& vm);

}  // namespace tickvm
