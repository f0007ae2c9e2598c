// Keeps one VM's property caches true. An entry that relies on prototypes is listed under its key,
// and is wiped when any prototype changes a property of that name; so a hit checks one shape only.
#pragma once

#include <cstddef>
#include <memory>

#include "vm/caches/property_cache.h"
#include "vm/heap/tracer.h"
#include "vm/objects/string.h"

namespace tickvm::js {

struct FunctionInfo;

// The VM's shared tables, behind the instructions' own caches and for C++ and computed keys.
struct SharedCacheEntry {
  CacheEntry entry;
  PropertyKey key;
  uint64_t padding;
};
inline constexpr size_t kSharedCacheSize = 4096;
inline constexpr int kSharedCacheHashShift = 4;

class PropertyCaches {
 public:
  explicit PropertyCaches(Isolate& vm);
  ~PropertyCaches();

  // See the invariants of Shape for when to call these.
  void Invalidate(PropertyKey key) {
    if (!key.IsIndex() && (key.word().AsCell()->flags & String::kCacheDependents) != 0) {
      InvalidateDependents(key);
    }
  }
  void InvalidateAll();

  // In a full collection: after the nursery is emptied; and after marking, before any sweeping.
  void BeforeMarking();
  void AfterMarking();

  // Finishes a load or assignment from the shared table, filling it if need be, where that runs no
  // JavaScript. The load gives the hole, and the store false, if the full algorithm must run.
  // `key` is not an index.
  Value TryLoad(Cell* target, PropertyKey key);
  bool TryStore(Cell* target, PropertyKey key, Value value, AccessMode mode);

 private:
  void InvalidateDependents(PropertyKey key);
};

}  // namespace tickvm::js
