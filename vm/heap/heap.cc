#include "vm/heap/heap.h"

#include <sys/resource.h>

#include <algorithm>

#include "tickvm/annotations.h"
#include "tickvm/profiled_vm.h"
#include "vm/heap/compactor.h"
#include "vm/heap/isolate.h"
#include "vm/heap/live_map.h"
#include "vm/heap/marker.h"
#include "vm/heap/scavenger.h"
#include "vm/heap/spaces.h"
#include "vm/heap/upcalls.h"

namespace tickvm::js {
namespace {

// The rest of the old space is for what is allocated between reaching the limit and a safepoint.
constexpr size_t kLargestHeapLimit = 5 * kGiB;
constexpr size_t kMinHeapGrowth = 16 * kMiB;

// A growing array needs its old and new storage at once, and the process needs room of its own.
size_t LargestHeapInAddressSpace() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  constexpr size_t kProcessBytes = 256 * kMiB;
  constexpr size_t kLeastRoom = 32 * kMiB;
  return (std::max<size_t>(limit.rlim_cur, kProcessBytes + kLeastRoom) - kProcessBytes) / 4;
}

// Tags ticks with the collector's state, and marks the interval.
class CollectionScope {
 public:
  CollectionScope(Isolate& vm, bool full)
      : state_(vm.execution_state, VmState::kGc),
        marker_(full ? "Full collection" : "Nursery collection",
                {.with_stack = true, .kind = MarkerKind::kGc}) {}

 private:
  VmStateScope state_;
  ScopedMarker marker_;
};

}  // namespace

Heap::Heap(Isolate& vm)
    : vm_(vm),
      max_bytes_(
          std::min({vm.options().max_heap_bytes, kLargestHeapLimit, LargestHeapInAddressSpace()})),
      spaces_(std::make_unique<Spaces>(vm)) {
  PlanNextFullCollection(0);
}

Heap::~Heap() = default;

void Heap::DestroyNativeCells() { spaces_->pinned.Sweep(); }

size_t Heap::UsedBytes() const {
  return spaces_->old.used().size + spaces_->pinned.used_bytes() + spaces_->external_bytes;
}

HeapStatistics Heap::statistics() const {
  HeapStatistics result = statistics_;
  result.used_bytes = UsedBytes();
  return result;
}

void Heap::OnGrowth() {
  if (UsedBytes() > full_collection_threshold_) {
    vm_.RequestInterrupt(kCollectAll);
  } else if (vm_.options().gc_stress) {
    vm_.RequestInterrupt(kCollectNursery);
  }
}

void Heap::OnRememberedSlotsFull() {
  spaces_->remembered_slots.Grow();
  vm_.RequestInterrupt(kCollectNursery);
}

void Heap::KeepForever(const Cell* cell) { spaces_->permanent_cells.insert(cell); }

void Heap::AddWeakTable(WeakTable* table) { spaces_->weak_tables.push_back(table); }

void Heap::EmptyNursery() {
  const ScavengeResult result = Scavenge(vm_, *spaces_);
  spaces_->nursery.Reset(result.survived_bytes, result.root_count);
}

void Heap::CollectNursery() {
  if (vm_.options().gc_stress && --stress_countdown_ == 0) return CollectAll();
  CollectionScope scope(vm_, /*full=*/false);
  ++statistics_.nursery_collections;
  EmptyNursery();
  if (UsedBytes() > full_collection_threshold_) vm_.RequestInterrupt(kCollectAll);
}

void Heap::CollectAll() {
  CollectionScope scope(vm_, /*full=*/true);
  ++statistics_.full_collections;
  EmptyNursery();
  const size_t bytes_before = UsedBytes();
  ClearSharedCaches(vm_);
  LiveMap live(spaces_->old.used());
  MarkLiveCells(vm_, *spaces_, live);
  for (WeakTable* table : spaces_->weak_tables) table->RemoveDead();
  spaces_->pinned.Sweep();
  CompactOldSpace(vm_, *spaces_, live);
  CompactCode(vm_);

  exhausted_ = UsedBytes() > max_bytes_ || spaces_->pinned.nearly_full();
  PlanNextFullCollection(bytes_before - std::min(bytes_before, UsedBytes()));
  // Pages that will be needed again before the next full collection are not worth giving back.
  spaces_->old.Trim(full_collection_threshold_);
}

// The work of a full collection is in proportion to what is alive, so letting the heap grow in
// proportion too keeps the cost of each allocated byte constant.
void Heap::PlanNextFullCollection(size_t freed_bytes) {
  const size_t live = UsedBytes();
  // Where much outlives the nursery only to die soon after, these collections are most of the run.
  const bool churns = spaces_->nursery.TakeSurvivalRate() > 0.25 && freed_bytes > live / 2;
  const size_t growth =
      std::clamp(churns ? 2 * live : live, kMinHeapGrowth, std::max(128 * kMiB, live / 2));
  // Close to the limit, overshooting it a little is better than collecting all the time.
  const size_t room = std::max(max_bytes_ - std::min(live, max_bytes_), max_bytes_ / 16);
  const size_t pinned_room = (kPinnedSpaceSize - spaces_->pinned.used_bytes()) / 2;
  full_collection_threshold_ = live + std::min({growth, room, pinned_room});
  stress_countdown_ = 32 + live / 4096;
}

}  // namespace tickvm::js
