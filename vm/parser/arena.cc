#include "vm/parser/arena.h"

namespace tickvm::parser {

void Arena::Grow(size_t size) {
  // Chunks start small, for the many short evals and functions, and double up to 256 KB.
  constexpr size_t kFirstChunkSize = 4096;
  constexpr size_t kDoublings = 6;
  const size_t index = top_.chunks_in_use;
  if (index == chunks_.size()) chunks_.emplace_back();
  Chunk& chunk = chunks_[index];
  if (chunk.size < size) {
    chunk.size = std::max(size, kFirstChunkSize << std::min(index, kDoublings));
    chunk.memory = std::make_unique_for_overwrite<std::byte[]>(chunk.size);
    ASAN_POISON_MEMORY_REGION(chunk.memory.get(), chunk.size);
  }
  top_ = {index + 1, chunk.memory.get(), chunk.memory.get() + chunk.size};
}

void Arena::Rewind(const Mark& mark) {
  ASAN_POISON_MEMORY_REGION(mark.next, mark.end - mark.next);
  for (size_t i = mark.chunks_in_use; i < top_.chunks_in_use; ++i) {
    ASAN_POISON_MEMORY_REGION(chunks_[i].memory.get(), chunks_[i].size);
  }
  top_ = mark;
}

}  // namespace tickvm::parser
