// Making cells. None of these functions collects or fails: when a space is full it grows, and
// asks for a collection at the next safepoint. Sizes that a script controls are checked against
// their limits beforehand.
#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <utility>

#include "vm/base/cell.h"
#include "vm/heap/isolate_data.h"
#include "vm/heap/tracer.h"

namespace tickvm::js {

// Past the allocation limit: the nursery is full, or the cell is to be sampled. Large cells that do
// not fit go straight to the old space, unless such cells have lately died young.
void* AllocateSlow(IsolateData& vm, size_t bytes);

// Uninitialized memory for a movable cell. `bytes` is a multiple of the word size.
inline void* Allocate(IsolateData& vm, size_t bytes) {
  std::byte* const start = vm.allocation_top;
  if (start + bytes > vm.allocation_limit) [[unlikely]] {
    return AllocateSlow(vm, bytes);
  }
  vm.allocation_top = start + bytes;
  return start;
}

// Uninitialized memory for a cell that never moves and dies only in a full collection.
void* AllocatePinnedCell(IsolateData& vm, size_t bytes);

// Zeroed pinned memory that is no cell: its owner traces it, and frees it when destroyed.
void* AllocatePinnedData(IsolateData& vm, size_t bytes);
void FreePinnedData(void* data, size_t bytes);

// Count memory that is owned outside the heap towards the heap's limit, its next collection and
// allocation profiles. `owner` is any address that stays with the memory. `type` is a literal.
void ResizeExternalMemory(IsolateData& vm, const void* owner, std::string_view type, size_t from,
                          size_t to);
inline void AddExternalMemory(IsolateData& vm, const void* owner, std::string_view type,
                              size_t bytes) {
  ResizeExternalMemory(vm, owner, type, 0, bytes);
}
inline void RemoveExternalMemory(IsolateData& vm, const void* owner, size_t bytes) {
  ResizeExternalMemory(vm, owner, {}, bytes, 0);
}

// The type of what means nothing to a script, such as shapes and caches.
inline constexpr std::string_view kInternalMemory = "(internal)";

// A pinned C++ object whose lifetime the collector manages. A subclass has no virtual function,
// defines `void Trace(Tracer&)`, and in its destructor touches no other cell.
struct NativeCell : Cell {
  struct Methods {
    void (*trace)(NativeCell&, Tracer&);
    void (*destroy)(NativeCell&);
    size_t (*owned_bytes)(const NativeCell&);
  };
  template <typename T>
  static constexpr Methods kMethodsOf{
      [](NativeCell& cell, Tracer& tracer) { static_cast<T&>(cell).Trace(tracer); },
      [](NativeCell& cell) { static_cast<T&>(cell).~T(); },
      [](const NativeCell& cell) { return static_cast<const T&>(cell).OwnedBytes(); }};

  // What heap snapshots count for it outside the heap. A subclass may have its own.
  size_t OwnedBytes() const { return 0; }

  const Methods* methods;
};

template <typename T>
struct Native : NativeCell {
  static bool Matches(const Cell& cell) {
    return cell.type == CellType::kNative &&
           static_cast<const NativeCell&>(cell).methods == &kMethodsOf<T>;
  }
};

template <typename T, typename... Args>
T* NewNative(IsolateData& vm, Args&&... args) {
  T* const cell = new (AllocatePinnedCell(vm, sizeof(T))) T(std::forward<Args>(args)...);
  static_cast<Cell&>(*cell) = {ShapeId{}, CellType::kNative, 0, sizeof(T) / kWordSize};
  cell->methods = &NativeCell::kMethodsOf<T>;
  return cell;
}

}  // namespace tickvm::js
