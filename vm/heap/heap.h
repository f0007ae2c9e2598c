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
#include "vm/heap/heap_limit.h"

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
  size_t nursery_bytes = 0;
  size_t external_bytes = 0;
  uint64_t allocated_bytes = 0;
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
  // Right after CollectAll(): gives the system back every page that holds nothing alive.
  void ReleaseSpareMemory();
  // Whether the last full collection left more alive than the running call may have.
  bool exhausted() const { return exhausted_; }
  // Whether one cell or buffer of this size is within the limit. Callers throw a RangeError if not.
  bool CanAllocate(size_t bytes) const { return bytes <= max_bytes(); }
  // The same for the storage of a container, which keeps it even if the script is then stopped.
  bool CanGrowContainer(size_t bytes) const {
    return bytes <= (is_overrun() ? max_bytes() / 32 : max_bytes());
  }
  size_t max_bytes() const { return limit_.bytes(); }
  HeapStatistics statistics() const;
  uint64_t full_collections() const { return statistics_.full_collections; }

  // Whether earlier calls have left the heap over its limit: see heap_limit.h.
  bool is_overrun() const { return limit_.is_overrun(); }
  // While overrun, before an outermost call that runs code.
  void BeginCall();
  // After such a call, if it has not failed: whether it needs EndCall().
  bool IsCallWorthChecking() { return limit_.IsWorthChecking(AllocatedBytes()); }
  // After those, and after any that ran out of memory. Collects, and returns whether the call
  // must fail for what has been kept.
  bool EndCall(bool failed);
  // While overrun, counts an entry of a table that has room for it already.
  void ChargeTableEntry();

  // What is allocated in its scope does not come out of an overrun heap's allowance, or else the
  // script that would free memory could not be compiled.
  class CompilerAllowance {
   public:
    explicit CompilerAllowance(Heap& heap) : heap_(heap), bytes_before_(heap.AllocatedBytes()) {}
    ~CompilerAllowance();
    CompilerAllowance(const CompilerAllowance&) = delete;
    CompilerAllowance& operator=(const CompilerAllowance&) = delete;

   private:
    Heap& heap_;
    const size_t bytes_before_;
  };

  // Makes room without collecting, and asks for a collection.
  void OnRememberedSlotsFull();
  // For a new cell, before AddExternalMemory() of what it owns: has `release` called if the cell
  // dies young. Until then the memory brings on a nursery collection rather than a full one.
  void AddYoungOwner(Cell* owner, size_t owned_bytes, void (*release)(Cell* owner));

  // Keeps a pinned cell alive as long as the VM.
  void KeepForever(const Cell* cell);
  // The table must live as long as the VM.
  void AddWeakTable(WeakTable* table);

  Spaces& spaces() { return *spaces_; }
  // Asks for a full collection if the heap has grown enough since the last.
  void OnGrowth();

 private:
  size_t UsedBytes() const;
  // The nursery's too.
  size_t AllocatedBytes() const;
  void EmptyNursery();
  void PlanNextFullCollection(size_t freed_bytes);

  Isolate& vm_;
  HeapLimit limit_;
  std::unique_ptr<Spaces> spaces_;
  size_t full_collection_threshold_ = 0;
  // What the last full collection left.
  size_t live_bytes_ = 0;
  // How much young cells may own outside the heap.
  size_t young_owners_allowance_ = 0;
  // Under stress: nursery collections until the next full one.
  size_t stress_countdown_ = 0;
  bool exhausted_ = false;
  HeapStatistics statistics_;
};

}  // namespace tickvm::js
