#include "vm/heap/pinned_space.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "platform/memory.h"
#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"

namespace tickvm::js {
namespace {

struct SizeClass {
  size_t index;
  size_t bytes;
};

constexpr int kLinearBits = 9;

// Steps of 16 bytes up to 512, then four steps to each doubling.
SizeClass SizeClassOf(size_t bytes) {
  constexpr int kStepBits = 4;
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
  if (void* const block = TakeFromSpareRun(size.bytes)) return block;
  memory_.Ensure(memory_.origin() - bottom_ + size.bytes);
  bottom_ -= size.bytes;
  return bottom_;
}

void* PinnedSpace::TakeFromSpareRun(size_t bytes) {
  if (spare_runs_.empty() || spare_runs_.back().size() < bytes) return nullptr;
  std::span<std::byte>& run = spare_runs_.back();
  void* const block = run.data();
  run = run.subspan(bytes);
  // Every such remainder is the size of some class.
  if (run.size() <= size_t{1} << kLinearBits) {
    if (!run.empty()) AddToFreeList(run.data(), run.size());
    spare_runs_.pop_back();
  }
  return block;
}

void PinnedSpace::AddToFreeList(void* block, size_t bytes) {
  FreeBlock*& list = free_lists_[SizeClassOf(bytes).index];
  list = new (block) FreeBlock{list};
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
  AddToFreeList(block, size.bytes);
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

void PinnedSpace::Release() {
  constexpr size_t kLongRun = 16 << 10;
  std::vector<std::span<std::byte>> free = std::exchange(spare_runs_, {});
  for (SizeClass size = SizeClassOf(1); size.index < kClassCount;
       size = SizeClassOf(size.bytes + 1)) {
    for (FreeBlock* block = std::exchange(free_lists_[size.index], nullptr); block != nullptr;
         block = block->next) {
      free.emplace_back(reinterpret_cast<std::byte*>(block), size.bytes);
    }
  }
  std::ranges::sort(free, {}, [](std::span<std::byte> block) { return block.data(); });

  for (auto first = free.begin(); first != free.end();) {
    std::span<std::byte> run = *first;
    auto next = first + 1;
    for (; next != free.end() && next->data() == run.data() + run.size(); ++next) {
      run = {run.data(), run.size() + next->size()};
    }
    // What is left of an earlier run may be short, yet the size of no class.
    const bool fits_classes = std::all_of(first, next, [](std::span<std::byte> block) {
      return SizeClassOf(block.size()).bytes == block.size();
    });
    if (run.size() >= kLongRun || !fits_classes) {
      platform::DiscardPages(run);
      spare_runs_.push_back(run);
    } else {
      for (; first != next; ++first) AddToFreeList(first->data(), first->size());
    }
    first = next;
  }
  // The longest is used first, so that it serves large blocks too.
  std::ranges::sort(spare_runs_, {}, [](std::span<std::byte> run) { return run.size(); });
  cells_.shrink_to_fit();
}

}  // namespace tickvm::js
