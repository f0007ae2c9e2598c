#include "vm/heap/heap.h"

#include <algorithm>

#include "platform/memory.h"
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

constexpr size_t kMinHeapGrowth = 16 * kMiB;
constexpr size_t kMaxBulkAllowance = 64 * kMiB;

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
    : vm_(vm), limit_(vm.options().max_heap_bytes), spaces_(std::make_unique<Spaces>(vm)) {
  PlanNextFullCollection(0);
}

Heap::~Heap() = default;

void Heap::DestroyNativeCells() { spaces_->pinned.Sweep(); }

size_t Heap::UsedBytes() const {
  return spaces_->old.used().size + spaces_->pinned.used_bytes() + spaces_->external_bytes;
}

size_t Heap::AllocatedBytes() const { return UsedBytes() + spaces_->nursery.used().size; }

HeapStatistics Heap::statistics() const {
  HeapStatistics result = statistics_;
  result.used_bytes = UsedBytes();
  result.nursery_bytes = spaces_->nursery.used().size;
  result.external_bytes = spaces_->external_bytes;
  result.allocated_bytes = spaces_->allocated_bytes + result.nursery_bytes;
  return result;
}

void Heap::OnGrowth() {
  if (UsedBytes() > full_collection_threshold_ + spaces_->young_owners.bytes()) {
    vm_.RequestInterrupt(kCollectAll);
  } else if (vm_.options().gc_stress) {
    vm_.RequestInterrupt(kCollectNursery);
  }
}

void Heap::OnRememberedSlotsFull() {
  spaces_->remembered_slots.Grow();
  vm_.RequestInterrupt(kCollectNursery);
}

void Heap::AddYoungOwner(Cell* owner, size_t owned_bytes, void (*release)(Cell* owner)) {
  VM_DCHECK(IsYoung(owner));
  spaces_->young_owners.Add(owner, owned_bytes, release);
  spaces_->bulk_bytes += owned_bytes;
  if (spaces_->young_owners.bytes() > young_owners_allowance_)
    vm_.RequestInterrupt(kCollectNursery);
}

void Heap::KeepForever(const Cell* cell) { spaces_->permanent_cells.insert(cell); }

void Heap::AddWeakTable(WeakTable* table) { spaces_->weak_tables.push_back(table); }

void Heap::EmptyNursery() {
  spaces_->allocated_bytes += spaces_->nursery.used().size;
  spaces_->sampler.BeforeScavenge();
  const ScavengeResult result = Scavenge(vm_, *spaces_);
  spaces_->sampler.AfterScavenge();
  spaces_->young_owners.ReleaseDead();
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
  const size_t temporary_bytes = MarkLiveCells(vm_, *spaces_, live, is_overrun());
  spaces_->sampler.AfterMarking(live);
  for (WeakTable* table : spaces_->weak_tables) table->RemoveDead();
  spaces_->pinned.Sweep();
  CompactOldSpace(vm_, *spaces_, live);
  CompactCode(vm_);

  // Under a cap, the limit depends on how much address space is left.
  if (platform::AddressSpaceCap()) spaces_->old.Trim(spaces_->old.used().size);
  exhausted_ = !limit_.Check(UsedBytes(), temporary_bytes) || spaces_->pinned.nearly_full();
  PlanNextFullCollection(bytes_before - std::min(bytes_before, UsedBytes()));
  // Pages that will be needed again before the next full collection are not worth giving back.
  spaces_->old.Trim(full_collection_threshold_);
}

void Heap::ReleaseSpareMemory() {
  // Under stress, spare memory holds the poison that catches stale pointers.
  if (vm_.options().gc_stress) return;
  spaces_->nursery.Release();
  spaces_->old.Release();
  spaces_->pinned.Release();
  spaces_->remembered_slots.Release();
  platform::ReleaseFreedMallocMemory();
}

void Heap::BeginCall() {
  if (!limit_.BeginCall(AllocatedBytes())) vm_.RequestInterrupt(kCollectAll);
  PlanNextFullCollection(0);
}

bool Heap::EndCall(bool failed) {
  CollectAll();
  vm_.interrupts &= ~(kCollectNursery | kCollectAll);
  const bool kept_too_much = limit_.EndCall(UsedBytes(), failed);
  PlanNextFullCollection(0);
  return kept_too_much;
}

void Heap::ChargeTableEntry() {
  constexpr size_t kEntryBytes = 32;
  limit_.Charge(kEntryBytes);
  full_collection_threshold_ -= std::min(full_collection_threshold_, kEntryBytes);
  OnGrowth();
}

Heap::CompilerAllowance::~CompilerAllowance() {
  if (!heap_.is_overrun() || heap_.AllocatedBytes() < bytes_before_) return;
  const size_t bytes = heap_.AllocatedBytes() - bytes_before_;
  heap_.limit_.Excuse(bytes);
  heap_.full_collection_threshold_ += bytes;
}

// The work of a full collection is in proportion to what is alive, so letting the heap grow in
// proportion too keeps the cost of each allocated byte constant.
void Heap::PlanNextFullCollection(size_t freed_bytes) {
  const size_t live = UsedBytes();
  // Where much outlives the nursery only to die soon after, these collections are most of the run.
  const bool churns = spaces_->nursery.TakeSurvivalRate() > 0.25 && freed_bytes > live / 2;
  const size_t growth =
      std::clamp(churns ? 2 * live : live, kMinHeapGrowth, std::max(128 * kMiB, live / 2));
  const size_t pinned_room = (kPinnedSpaceSize - spaces_->pinned.used_bytes()) / 2;
  const size_t room = std::min({growth, limit_.room(), pinned_room});
  // Where large strings, arrays and buffers made most of the garbage, the nursery gets much of the
  // room, so that they can die there. Below some size, full collections cost less than that does.
  const size_t bulk_bytes = std::exchange(spaces_->bulk_bytes, 0);
  const size_t gained = live - std::min(live, std::exchange(live_bytes_, live));
  const bool bulk_dies_young = live > kMinHeapGrowth / 4 && bulk_bytes > freed_bytes / 2 &&
                               bulk_bytes > kMinHeapGrowth / 2 && gained < bulk_bytes / 4;
  const size_t bulk_allowance = bulk_dies_young ? std::min(room / 2, kMaxBulkAllowance) : 0;
  spaces_->nursery.SetLargeAllowance(bulk_allowance);
  young_owners_allowance_ = std::max(bulk_allowance, std::min(room / 4, kMinHeapGrowth / 4));
  full_collection_threshold_ = live + room - bulk_allowance / 2;
  // What is in the nursery is not counted, and all of it may survive.
  spaces_->nursery.SetMaxCapacity(std::min(limit_.room(), max_bytes() / 4));
  stress_countdown_ = 32 + live / 4096;
}

}  // namespace tickvm::js
