// The generational, compacting collector, and the spaces it manages (see layout.h).
//
// A nursery collection moves every survivor to the end of the old space, so afterwards nothing is
// young and nothing is remembered. A full collection begins with one, marks, frees dead pinned
// cells, and slides the old space together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "vm/heap/allocation.h"

namespace tickvm::js {

class Isolate;
struct Spaces;

// Refers to pinned cells without keeping them alive.
class WeakTable {
 public:
  // After marking: forgets the cells that lack Cell::kMarked.
  virtual void RemoveDead() = 0;

 protected:
  ~WeakTable() = default;
};

struct HeapStatistics {
  uint64_t nursery_collections = 0;
  uint64_t full_collections = 0;
  // Outside the nursery, external memory included, and garbage too until a full collection.
  size_t used_bytes = 0;
};

class Heap {
 public:
  // Sets up the allocation and remembered-slot fields of `vm`.
  explicit Heap(Isolate& vm);
  ~Heap();
  // The first step of a VM's end, while all that their destructors use is still there.
  void DestroyNativeCells();

  // Only at a safepoint.
  void CollectNursery();
  void CollectAll();
  // Whether the last full collection left more alive than the heap's limit allows.
  bool exhausted() const { return exhausted_; }
  // Whether one cell or buffer of this size is within the limit. Callers throw a RangeError if not.
  bool CanAllocate(size_t bytes) const { return bytes <= max_bytes_; }
  size_t max_bytes() const { return max_bytes_; }
  HeapStatistics statistics() const;

  // Makes room without collecting, and asks for a collection.
  void OnRememberedSlotsFull();
  // Keeps a pinned cell alive as long as the VM.
  void KeepForever(const Cell* cell);
  // The table must live as long as the VM.
  void AddWeakTable(WeakTable* table);

  Spaces& spaces() { return *spaces_; }
  // Asks for a full collection if the heap has grown enough since the last.
  void OnGrowth();

 private:
  size_t UsedBytes() const;
  void EmptyNursery();
  void PlanNextFullCollection(size_t freed_bytes);

  Isolate& vm_;
  const size_t max_bytes_;
  std::unique_ptr<Spaces> spaces_;
  size_t full_collection_threshold_ = 0;
  // Under stress: nursery collections until the next full one.
  size_t stress_countdown_ = 0;
  bool exhausted_ = false;
  HeapStatistics statistics_;
};

}  // namespace tickvm::js
