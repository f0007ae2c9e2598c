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
  if (bytes < kLargeCellSize) return heap.spaces().nursery.AllocatePastLimit(bytes);
  OldSpace& old = heap.spaces().old;
  std::byte* const cell = old.TopWithRoomFor(bytes);
  old.SetTop(cell + bytes);
  heap.OnGrowth();
  return cell;
}

void* AllocatePinnedCell(IsolateData& vm, size_t bytes) {
  void* const cell = HeapOf(vm).spaces().pinned.AllocateCell(bytes);
  HeapOf(vm).OnGrowth();
  return cell;
}

void* AllocatePinnedData(IsolateData& vm, size_t bytes) {
  void* const data = HeapOf(vm).spaces().pinned.AllocateZeroed(bytes);
  HeapOf(vm).OnGrowth();
  return data;
}

void FreePinnedData(void* data, size_t bytes) {
  if (data != nullptr) IsolateOf(data).heap().spaces().pinned.Free(data, bytes);
}

void AdjustExternalMemory(IsolateData& vm, ptrdiff_t bytes) {
  HeapOf(vm).spaces().external_bytes += bytes;
  if (bytes > 0) HeapOf(vm).OnGrowth();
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
