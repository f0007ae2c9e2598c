// Memory that never moves, in size classes with a free list each. It grows down from the Isolate.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "vm/base/cell.h"
#include "vm/heap/mapping.h"

namespace tickvm::js {

class PinnedSpace {
 public:
  explicit PinnedSpace(std::byte* end)
      : memory_(end, kPinnedSpaceSize, Mapping::Growth::kDownwards), bottom_(end) {}

  // Both give 16-byte alignment.
  void* AllocateCell(size_t bytes);
  void* AllocateZeroed(size_t bytes);
  void Free(void* block, size_t bytes);

  // Destroys and frees the cells that lack Cell::kMarked, and unmarks the others.
  void Sweep();
  // Gives the system back the pages of long runs of free blocks.
  void Release();

  const std::vector<Cell*>& cells() const { return cells_; }
  size_t used_bytes() const { return used_bytes_; }
  bool nearly_full() const { return used_bytes_ > kPinnedSpaceSize / 2; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  static constexpr size_t kClassCount = 128;

  void* Allocate(size_t bytes);
  void* TakeFromSpareRun(size_t bytes);
  void AddToFreeList(void* block, size_t bytes);

  Mapping memory_;
  std::byte* bottom_;
  size_t used_bytes_ = 0;
  std::array<FreeBlock*, kClassCount> free_lists_{};
  // Free, and in no list, since a link would keep a page in use.
  std::vector<std::span<std::byte>> spare_runs_;
  std::vector<Cell*> cells_;
};

}  // namespace tickvm::js
