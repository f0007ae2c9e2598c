// Lets a fast path in C++ check a built-in prototype once, not on every use.
#pragma once

#include "vm/caches/property_caches.h"
#include "vm/heap/isolate.h"
#include "vm/objects/object.h"

namespace tickvm::js {

// Lives as long as its VM, and is always given the same holder and key.
class PropertyWatch {
 public:
  // Whether what `holder` has or inherits under `key` is the same as at the last Start().
  bool unchanged() const { return entry_.IsValid(); }

  void Start(JSObject* holder, PropertyKey key) {
    holder->MakePrototype();
    for (JSObject* link = holder; link != nullptr; link = link->prototype()) {
      link->shape()->in_cached_chain = true;
    }
    entry_.shape = holder->shape_id;
    holder->isolate().caches().Watch(key, entry_);
  }

 private:
  CacheEntry entry_;
};

}  // namespace tickvm::js
