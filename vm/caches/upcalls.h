// What the caches need of the layers above them: how an access would go for every object of one
// shape, worked out without doing it. Defined in vm/runtime/cache_resolution.cc.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/caches/property_cache.h"
#include "vm/objects/shape.h"

namespace tickvm::js {

struct Resolution {
  CacheKind kind;
  int32_t offset = 0;
  Value payload = Value::Hole();
};

// `key` is no index. Marks the prototypes that the answer rests on.
std::optional<Resolution> Resolve(Cell* target, PropertyKey key, AccessMode mode, KeyOrigin origin);

// The word of a global variable that can be read or assigned as `mode` says; else null.
Field<Value>* ResolveGlobal(Isolate& vm, PropertyKey name, AccessMode mode);

}  // namespace tickvm::js
