// Lets a fast path in C++ check a built-in prototype once, not on every use.
#pragma once

#include "vm/caches/property_caches.h"
#include "vm/heap/isolate.h"
#include "vm/objects/object.h"

namespace tickvm::js {

// Has `entry` wiped once what `holder` has or inherits under `key` may have changed. Returns false
// if it could change unnoticed.
[[nodiscard]] inline bool WatchProperty(JSObject* holder, PropertyKey key, CacheEntry& entry) {
  holder->MakePrototype();
  for (JSObject* link = holder; link != nullptr; link = link->prototype()) {
    const std::optional<PropertyInfo> found = link->shape()->Find(key);
    if (link->shape()->is_global || (found && found->is_variable())) return false;
    link->shape()->in_cached_chain = true;
  }
  holder->isolate().caches().Watch(key, entry);
  return true;
}

// Lives as long as its VM, and is always given the same holder and key.
class PropertyWatch {
 public:
  // Whether what `holder` has or inherits under `key` is the same as at the last Start().
  bool unchanged() const { return entry_.IsValid(); }

  void Start(JSObject* holder, PropertyKey key) {
    if (WatchProperty(holder, key, entry_)) entry_.shape = holder->shape_id;
  }

 private:
  CacheEntry entry_;
};

}  // namespace tickvm::js
