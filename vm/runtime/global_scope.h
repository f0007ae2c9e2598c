// The `let`, `const` and `class` bindings of scripts, which hide the global object's properties.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "vm/heap/isolate.h"

namespace tickvm::js {

class GlobalScope : public Extension {
 public:
  struct Binding {
    // Pinned. The hole until the declaration has run.
    Field<Value>* value;
    bool is_const;
  };

  explicit GlobalScope(Isolate& vm) : vm_(vm) {}

  // The name must be new.
  void Declare(PropertyKey name, bool is_const);
  // Null if there is none. Valid until the next Declare().
  const Binding* Find(PropertyKey name) const;
  const auto& bindings() const { return bindings_; }
  void Trace(Tracer& tracer) override;

 private:
  Isolate& vm_;
  absl::flat_hash_map<PropertyKey, Binding> bindings_;
};

// For any binding that is used before its declaration has run. `name` is a string.
Thrown ThrowUninitialized(Isolate& vm, Value name);

// What LoadGlobal and StoreGlobal do, for code that resolves a name at run time.
Result<Value> LoadGlobalVariable(Isolate& vm, PropertyKey name, bool must_exist);
Result<void> StoreGlobalVariable(Isolate& vm, PropertyKey name, Handle<> value, bool strict);

}  // namespace tickvm::js
