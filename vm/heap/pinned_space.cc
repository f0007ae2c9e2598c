#include "vm/heap/pinned_space.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "platform/memory.h"
#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"

namespace tickvm::js {
namespace {

struct SizeClass {
  size_t index;
  size_t bytes;
};

// Steps of 16 bytes up to 512, then four steps to each doubling.
SizeClass SizeClassOf(size_t bytes) {
  constexpr int kStepBits = 4;
  constexpr int kLinearBits = 9;
  const size_t last_byte = std::max<size_t>(bytes, 1) - 1;
  const int width = static_cast<int>(std::bit_width(last_byte));
  const int shift = width <= kLinearBits ? kStepBits : width - 3;
  const size_t steps = last_byte >> shift;
  const size_t first_index = width <= kLinearBits ? 0 : 24 + 4 * (width - kLinearBits);
  return {first_index + steps, (steps + 1) << shift};
}

}  // namespace

void* PinnedSpace::Allocate(size_t bytes) {
  const SizeClass size = SizeClassOf(bytes);
  used_bytes_ += size.bytes;
  if (size.index < kClassCount && free_lists_[size.index] != nullptr) {
    FreeBlock* const block = free_lists_[size.index];
    free_lists_[size.index] = block->next;
    return block;
  }
  memory_.Ensure(memory_.origin() - bottom_ + size.bytes);
  bottom_ -= size.bytes;
  return bottom_;
}

void* PinnedSpace::AllocateCell(size_t bytes) {
  return cells_.emplace_back(static_cast<Cell*>(Allocate(bytes)));
}

void* PinnedSpace::AllocateZeroed(size_t bytes) {
  const std::byte* const untouched_end = bottom_;
  void* const block = Allocate(bytes);
  if (block >= untouched_end) std::memset(block, 0, bytes);
  return block;
}

void PinnedSpace::Free(void* block, size_t bytes) {
  constexpr size_t kWorthReleasing = 1 << 20;
  const SizeClass size = SizeClassOf(bytes);
  used_bytes_ -= size.bytes;
  if (size.bytes >= kWorthReleasing)
    platform::DiscardPages({static_cast<std::byte*>(block), size.bytes});
  free_lists_[size.index] = new (block) FreeBlock{free_lists_[size.index]};
}

void PinnedSpace::Sweep() {
  std::erase_if(cells_, [this](Cell* cell) {
    if ((cell->flags & Cell::kMarked) != 0) {
      cell->flags &= ~Cell::kMarked;
      return false;
    }
    const size_t bytes = SizeOfCell(*cell);
    if (cell->type == CellType::kNative) {
      auto& native = static_cast<NativeCell&>(*cell);
      native.methods->destroy(native);
    }
    Free(cell, bytes);
    return true;
  });
}

}  // namespace tickvm::js
