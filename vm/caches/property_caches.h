// Keeps one VM's property caches true. An entry that relies on prototypes is listed under its key,
// and is wiped when any prototype changes a property of that name; so a hit checks one shape only.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <cstddef>

#include "vm/caches/property_cache.h"
#include "vm/heap/isolate_data.h"
#include "vm/objects/shape.h"
#include "vm/objects/string.h"

namespace tickvm::js {

// The VM's shared tables, behind the instructions' own caches and for computed keys.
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

  // See the invariants of Shape for when to call these two.
  void Invalidate(PropertyKey key) {
    if (!key.IsIndex() && (key.word().AsCell()->flags & String::kCacheDependents) != 0) {
      InvalidateDependents(key);
    }
  }
  void InvalidateAll();

  void ClearSharedTables();
  // Right after that: gives their pages back to the system.
  void ReleaseSharedTables();

  // Each remembers how to do an access that is about to happen, if that can be said.
  void Update(PropertyCache& cache, Value target);
  void UpdateGlobal(PropertyCache& cache);
  // `key` is no index.
  void UpdateShared(Cell* target, PropertyKey key, AccessMode mode, KeyOrigin origin);

  // Null unless the shared table has it.
  const CacheEntry* FindShared(ShapeId shape, PropertyKey key, AccessMode mode) const;

  // Has `entry` wiped when what `key` means to prototypes or to the global scope changes.
  void Watch(PropertyKey key, CacheEntry& entry) { Watch(dependents_, key, entry); }
  void Unwatch(PropertyKey key, CacheEntry& entry);

 private:
  using Dependents = absl::flat_hash_map<PropertyKey, absl::flat_hash_set<CacheEntry*>>;

  static void Watch(Dependents& dependents, PropertyKey key, CacheEntry& entry);
  void InvalidateDependents(PropertyKey key);
  SharedCacheEntry& SharedEntryFor(ShapeId shape, PropertyKey key, AccessMode mode) const;
  CacheEntry* FreeEntry(PropertyCache& cache, ShapeId shape);

  Isolate& vm_;
  Dependents dependents_;
  Dependents shared_dependents_;
  // For each shared table, whether it has an entry.
  std::array<bool, std::tuple_size_v<decltype(IsolateData::shared_caches)>> in_use_{};
};

}  // namespace tickvm::js
