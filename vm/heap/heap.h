// The generational, compacting collector, and the spaces it manages (see layout.h).
#pragma once

#include <cstddef>

#include "vm/heap/allocation.h"

namespace tickvm::js {

class Isolate;

class Heap {
 public:
  // Sets up the allocation and remembered-slot fields of `vm`.
  explicit Heap(Isolate& vm);
  // Destroys every native cell.
  ~Heap();

  // Only at a safepoint.
  void CollectNursery();
  void CollectAll();
  // Whether the last full collection left more alive than the heap's limit allows.
  bool exhausted() const;
  // Whether one cell or buffer of this size is within the limit. Callers throw a RangeError if not.
  bool CanAllocate(size_t bytes) const;

  // Makes room without collecting, and asks for a collection.
  void OnRememberedSlotsFull();
};

}  // namespace tickvm::js
