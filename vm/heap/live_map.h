// One bit for each live word of the old space. Counting the bits before a cell gives the address
// that it slides to, so compaction needs no forwarding word and only one pass over the cells.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/heap/spaces.h"

namespace tickvm::js {

class LiveMap {
 public:
  explicit LiveMap(MemoryRange space)
      : space_(space), bits_(space.size / kWordSize / kBlockWords + 1) {}

  MemoryRange space() const { return space_; }

  bool IsMarked(const Cell* cell) const {
    const size_t word = WordOf(cell);
    return (bits_[word / kBlockWords] >> word % kBlockWords & 1) != 0;
  }
  void Prefetch(const Cell* cell) const { __builtin_prefetch(&bits_[WordOf(cell) / kBlockWords]); }
  // Marks the cell's first word, without reading it. Returns false if it was marked.
  bool TryMark(const Cell* cell) {
    const size_t word = WordOf(cell);
    uint64_t& block = bits_[word / kBlockWords];
    const uint64_t bit = uint64_t{1} << word % kBlockWords;
    if ((block & bit) != 0) return false;
    block |= bit;
    return true;
  }
  void MarkExtent(const Cell* cell, size_t bytes) {
    const size_t first = WordOf(cell);
    const size_t last = first + bytes / kWordSize - 1;
    uint64_t mask = ~uint64_t{0} << first % kBlockWords;
    for (size_t block = first / kBlockWords; block < last / kBlockWords; ++block) {
      bits_[block] |= mask;
      mask = ~uint64_t{0};
    }
    bits_[last / kBlockWords] |= mask & ~uint64_t{0} >> (kBlockWords - 1 - last % kBlockWords);
  }

  size_t MarkedBytes() const {
    size_t words = 0;
    for (const uint64_t block : bits_) words += std::popcount(block);
    return words * kWordSize;
  }

  // Ends marking. Returns the number of live bytes.
  size_t CountLiveWords() {
    words_before_.reserve(bits_.size());
    uint32_t words = 0;
    for (const uint64_t block : bits_) {
      words_before_.push_back(words);
      words += std::popcount(block);
    }
    return words * kWordSize;
  }
  size_t LiveBytesBefore(const Cell* cell) const {
    const size_t word = WordOf(cell);
    const uint64_t earlier = bits_[word / kBlockWords] & ((uint64_t{1} << word % kBlockWords) - 1);
    return (words_before_[word / kBlockWords] + std::popcount(earlier)) * kWordSize;
  }

  // The first live, or dead, word at or after `from`; the end of the space if there is none.
  std::byte* NextLive(const std::byte* from) const { return NextUnlike(from, 0); }
  std::byte* NextDead(const std::byte* from) const { return NextUnlike(from, ~uint64_t{0}); }

 private:
  static constexpr size_t kBlockWords = 64;

  size_t WordOf(const void* address) const {
    return static_cast<size_t>(static_cast<const std::byte*>(address) - space_.start) / kWordSize;
  }
  std::byte* NextUnlike(const std::byte* from, uint64_t pattern) const {
    const size_t word = WordOf(from);
    size_t block = word / kBlockWords;
    uint64_t found = (bits_[block] ^ pattern) & ~uint64_t{0} << word % kBlockWords;
    while (found == 0) {
      if (++block == bits_.size()) return space_.end();
      found = bits_[block] ^ pattern;
    }
    return space_.start + (block * kBlockWords + std::countr_zero(found)) * kWordSize;
  }

  const MemoryRange space_;
  std::vector<uint64_t> bits_;
  std::vector<uint32_t> words_before_;
};

}  // namespace tickvm::js
