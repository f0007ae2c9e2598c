#include "vm/heap/allocation.h"

#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"

namespace tickvm::js {
namespace {

// A cell this large would take much of the nursery, and be slow to copy out of it.
constexpr size_t kLargeCellSize = 256 << 10;

Heap& HeapOf(IsolateData& vm) { return static_cast<Isolate&>(vm).heap(); }

}  // namespace

void* AllocateSlow(IsolateData& vm, size_t bytes) {
  Heap& heap = HeapOf(vm);
  Spaces& spaces = heap.spaces();
  if (bytes < kLargeCellSize || spaces.nursery.HasRoomFor(bytes)) {
    spaces.sampler.OnYoungCell(vm.allocation_top, bytes);
    return spaces.nursery.Allocate(bytes);
  }
  spaces.bulk_bytes += bytes;
  if (spaces.nursery.TakesLargeCell(bytes)) {
    spaces.sampler.OnYoungCell(vm.allocation_top, bytes);
    return spaces.nursery.AllocateLarge(bytes);
  }
  std::byte* const cell = spaces.old.TopWithRoomFor(bytes);
  spaces.old.SetTop(cell + bytes);
  spaces.allocated_bytes += bytes;
  spaces.sampler.OnOldCell(cell, bytes);
  heap.OnGrowth();
  return cell;
}

void* AllocatePinnedCell(IsolateData& vm, size_t bytes) {
  Spaces& spaces = HeapOf(vm).spaces();
  void* const cell = spaces.pinned.AllocateCell(bytes);
  spaces.allocated_bytes += bytes;
  spaces.sampler.OnPinnedCell(static_cast<std::byte*>(cell), bytes);
  HeapOf(vm).OnGrowth();
  return cell;
}

void* AllocatePinnedData(IsolateData& vm, size_t bytes) {
  Spaces& spaces = HeapOf(vm).spaces();
  void* const data = spaces.pinned.AllocateZeroed(bytes);
  spaces.allocated_bytes += bytes;
  spaces.sampler.OnGrowth(data, kInternalMemory, 0, bytes);
  HeapOf(vm).OnGrowth();
  return data;
}

void FreePinnedData(void* data, size_t bytes) {
  if (data == nullptr) return;
  Spaces& spaces = IsolateOf(data).heap().spaces();
  spaces.sampler.OnShrinking(data, 0);
  spaces.pinned.Free(data, bytes);
}

void ResizeExternalMemory(IsolateData& vm, const void* owner, std::string_view type, size_t from,
                          size_t to) {
  Spaces& spaces = HeapOf(vm).spaces();
  spaces.external_bytes += to - from;
  if (to <= from) return spaces.sampler.OnShrinking(owner, to);
  spaces.allocated_bytes += to - from;
  spaces.sampler.OnGrowth(owner, type, from, to);
  HeapOf(vm).OnGrowth();
}

void RememberSlot(Value* slot) {
  // The slot may be outside the reservation, but what it holds is not.
  Isolate& vm = slot->AsCell()->isolate();
  *vm.remembered_top++ = slot;
  if (vm.remembered_top >= vm.remembered_limit) [[unlikely]] {
    vm.heap().OnRememberedSlotsFull();
  }
}

}  // namespace tickvm::js
