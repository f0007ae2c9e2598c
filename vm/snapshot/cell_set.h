// A set of cells, at one bit for each word of the heap. Counting the bits before a cell numbers
// the members, so a snapshot needs no table from addresses to nodes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"

namespace tickvm::js::snapshot {

// Words, each given by its distance from the start of a space.
class WordSet {
 public:
  WordSet() = default;
  explicit WordSet(size_t bytes) : blocks_(bytes / kWordSize / kBlockBits + 1) {}

  bool Contains(size_t word) const {
    return word / kBlockBits < blocks_.size() && (blocks_[word / kBlockBits] & BitOf(word)) != 0;
  }
  // Returns false if it was a member.
  bool Insert(size_t word) {
    uint64_t& block = blocks_[word / kBlockBits];
    const bool is_new = (block & BitOf(word)) == 0;
    block |= BitOf(word);
    return is_new;
  }
  // In rising order.
  void ForEach(auto visit) const {
    for (size_t i = 0; i < blocks_.size(); ++i) {
      for (uint64_t bits = blocks_[i]; bits != 0; bits &= bits - 1) {
        visit(i * kBlockBits + std::countr_zero(bits));
      }
    }
  }

  // Numbers the members in order from `first`, and returns the number after the last.
  uint32_t Number(uint32_t first) {
    first_numbers_.reserve(blocks_.size());
    for (const uint64_t block : blocks_) {
      first_numbers_.push_back(first);
      first += std::popcount(block);
    }
    return first;
  }
  uint32_t NumberOf(size_t word) const {
    const size_t block = word / kBlockBits;
    return first_numbers_[block] + std::popcount(blocks_[block] & (BitOf(word) - 1));
  }

  size_t bytes_covered() const { return blocks_.size() * kBlockBits * kWordSize; }

 private:
  static constexpr size_t kBlockBits = 64;
  static uint64_t BitOf(size_t word) { return uint64_t{1} << word % kBlockBits; }

  std::vector<uint64_t> blocks_;
  std::vector<uint32_t> first_numbers_;
};

// The pinned space grows down from the Isolate, so its words are counted backwards.
inline Cell* PinnedCellAt(Isolate& vm, size_t word) { return reinterpret_cast<Cell*>(&vm) - word; }
inline Cell* OldCellAt(MemoryRange space, size_t word) {
  return reinterpret_cast<Cell*>(space.start) + word;
}

// Valid until the next allocation. The nursery must be empty.
class CellSet {
 public:
  explicit CellSet(Isolate& vm)
      : vm_(vm), old_space_(vm.heap().spaces().old.used()), old_(old_space_.size) {
    const Cell* const lowest = std::ranges::min(vm.heap().spaces().pinned.cells());
    pinned_ = WordSet(PinnedWord(lowest) * kWordSize);
  }

  bool Contains(const Cell* cell) const {
    return IsOld(cell) ? old_.Contains(OldWord(cell)) : pinned_.Contains(PinnedWord(cell));
  }
  bool Insert(const Cell* cell) {
    return IsOld(cell) ? old_.Insert(OldWord(cell)) : pinned_.Insert(PinnedWord(cell));
  }
  // The pinned cells come first.
  void ForEach(auto visit) const {
    pinned_.ForEach([&](size_t word) { visit(PinnedCellAt(vm_, word)); });
    old_.ForEach([&](size_t word) { visit(OldCellAt(old_space_, word)); });
  }
  uint32_t Number(uint32_t first) { return old_.Number(pinned_.Number(first)); }
  uint32_t NumberOf(const Cell* cell) const {
    return IsOld(cell) ? old_.NumberOf(OldWord(cell)) : pinned_.NumberOf(PinnedWord(cell));
  }

  const WordSet& pinned() const { return pinned_; }
  const WordSet& old() const { return old_; }

 private:
  bool IsOld(const Cell* cell) const { return old_space_.Contains(cell); }
  size_t OldWord(const Cell* cell) const { return cell - OldCellAt(old_space_, 0); }
  size_t PinnedWord(const Cell* cell) const { return PinnedCellAt(vm_, 0) - cell; }

  Isolate& vm_;
  MemoryRange old_space_;
  WordSet old_;
  WordSet pinned_;
};

}  // namespace tickvm::js::snapshot
