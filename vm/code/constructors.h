// Finds the class that an object belongs to, for profiles and snapshots.
#pragma once

#include <optional>

#include "vm/code/function.h"
#include "vm/objects/object.h"

namespace tickvm::js {

// The nearest `constructor` with a name, on the chain that starts at `prototype`; or null. It runs
// no getter and allocates no cell. `key` is that of "constructor".
inline const SharedFunction* NamedConstructorOn(JSObject* prototype, PropertyKey key) {
  // A program can make a chain of any length, with a class to be named at each link.
  constexpr int kMaxPrototypesSearched = 64;
  for (int i = 0; prototype != nullptr && i < kMaxPrototypesSearched; ++i) {
    const std::optional<PropertyInfo> property = prototype->shape()->Find(key);
    if (property && (property->attributes & kVirtual) == 0) {
      if (const auto* const constructor = prototype->SlotAt(property->slot)->TryAs<JSFunction>()) {
        const SharedFunction* const info = constructor->info;
        if ((info->name && info->name->length != 0) || !info->profile_name().empty()) return info;
      }
    }
    prototype = prototype->prototype();
  }
  return nullptr;
}

}  // namespace tickvm::js
