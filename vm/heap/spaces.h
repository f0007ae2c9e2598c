// The memory that the collector manages: where cells are, and which slots to revisit.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "vm/heap/allocation_sampler.h"
#include "vm/heap/heap.h"
#include "vm/heap/mapping.h"
#include "vm/heap/pinned_space.h"
#include "vm/heap/young_owners.h"

namespace tickvm::js {

class LiveMap;

// A stretch of addresses, made to test a word against in one comparison.
struct MemoryRange {
  bool Contains(Value word) const {
    return word.bits() - reinterpret_cast<uintptr_t>(start) < size;
  }
  std::byte* end() const { return start + size; }

  std::byte* start;
  size_t size;
};

// Where new cells go. Its top is in IsolateData, and so is the allocation limit: the lower of its
// own limit and the byte that the AllocationSampler has picked.
class Nursery {
 public:
  static constexpr Address kNoPickedByte = UINT64_MAX;

  explicit Nursery(Isolate& vm);

  MemoryRange used() const;
  bool HasRoomFor(size_t bytes) const;
  // If it has no room, moves the limit out of the way and asks for a collection.
  void* Allocate(size_t bytes);
  // Whether a large cell that has no room should come here all the same: see SetLargeAllowance().
  bool TakesLargeCell(size_t bytes) const { return bytes <= large_allowance_ / 4; }
  // Such a cell uses up the allowance, and leaves the capacity to the others.
  void* AllocateLarge(size_t bytes);
  // How many bytes of large cells may gather between two collections.
  void SetLargeAllowance(size_t bytes) { large_allowance_ = bytes; }
  // It stays the same distance ahead of the top when the nursery is reset.
  void SetPickedByte(Address byte);
  Address picked_byte() const { return picked_byte_; }
  // Starts afresh, at a size that suits what the collection just ended had to do.
  void Reset(size_t survived_bytes, size_t root_count);
  // From now on, asks for a collection after this many bytes at most.
  void SetMaxCapacity(size_t bytes);
  // The share of the bytes allocated since the last call that have survived.
  double TakeSurvivalRate();
  // While it is empty: takes its least size, and gives its pages back.
  void Release();

 private:
  void Resize(size_t survived_bytes, size_t root_count);
  void SetLimit(std::byte* limit);

  Isolate& vm_;
  Mapping memory_;
  // Differs from the memory's origin only under stress.
  std::byte* start_;
  std::byte* limit_ = nullptr;
  Address picked_byte_ = kNoPickedByte;
  size_t capacity_;
  size_t max_capacity_;
  size_t large_allowance_ = 0;
  size_t large_bytes_ = 0;
  size_t total_allocated_ = 0;
  size_t total_survived_ = 0;
};

// One run of cells, dead ones among them, that grows at its end.
class OldSpace {
 public:
  explicit OldSpace(Isolate& vm);

  MemoryRange used() const { return {start(), static_cast<size_t>(top_ - start())}; }
  // The end of the cells, after which `bytes` more may be written and then claimed by SetTop().
  std::byte* TopWithRoomFor(size_t bytes);
  void SetTop(std::byte* top) { top_ = top; }

  // Where a compaction puts the cells: in place, or under stress in the space's other half.
  MemoryRange CompactionTarget(size_t live_bytes);
  void FinishCompaction(MemoryRange live);
  // Gives the system back the pages beyond the first `bytes`.
  void Trim(size_t bytes) { memory_->Trim(bytes); }
  void Release() { memory_->Release(used().size); }

 private:
  std::byte* start() const { return memory_->origin(); }

  std::unique_ptr<Mapping> memory_;
  // Null unless under stress.
  std::unique_ptr<Mapping> other_half_;
  std::byte* top_;
};

// The slots that the write barrier has noted. Its top and limit are in IsolateData.
class RememberedSlots {
 public:
  explicit RememberedSlots(IsolateData& vm);

  std::span<Value* const> slots() const { return {&buffer_[1], vm_.remembered_top}; }
  void Grow();
  void Clear();
  // While it is empty.
  void Release();

 private:
  void Replace(size_t capacity, std::span<Value* const> kept);

  IsolateData& vm_;
  // Its first entry is null, so that generated code can always compare with the latest.
  std::unique_ptr<Value*[]> buffer_;
  size_t capacity_ = 0;
};

struct Spaces {
  explicit Spaces(Isolate& vm);

  Nursery nursery;
  OldSpace old;
  PinnedSpace pinned;
  size_t external_bytes = 0;
  YoungOwners young_owners;
  // Of the large cells, and the memory of young owners, made since the last full collection.
  size_t bulk_bytes = 0;
  // Since the VM was made, but for what is in the nursery now.
  uint64_t allocated_bytes = 0;
  AllocationSampler sampler;

  RememberedSlots remembered_slots;
  absl::flat_hash_set<const Cell*> permanent_cells;
  std::vector<WeakTable*> weak_tables;
  // Lets the ids that snapshots have given follow their cells.
  std::function<void(const LiveMap&)> before_sliding;
};

}  // namespace tickvm::js
