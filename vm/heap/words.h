// Copying and clearing the words of a new cell. Most cells are so small that a call of memcpy or
// memset would cost more than the work.
#pragma once

#include <cstddef>
#include <cstring>

#include "vm/base/layout.h"
#include "vm/base/value.h"

namespace tickvm::js {

// Covers `count` words, up to eight, by two runs of a fixed size that may overlap. `handle` takes
// the index of a run's first word, and its size in bytes.
template <typename HandleRun>
[[gnu::always_inline]] inline void CoverWords(size_t count, HandleRun handle) {
  if (count > 8) {
    handle(0, count * kWordSize);
  } else if (count >= 4) {
    handle(0, 4 * kWordSize);
    handle(count - 4, 4 * kWordSize);
  } else if (count >= 2) {
    handle(0, 2 * kWordSize);
    handle(count - 2, 2 * kWordSize);
  } else if (count == 1) {
    handle(0, kWordSize);
  }
}

inline void FillWithHoles(Value* words, size_t count) {
  CoverWords(count, [=](size_t first, size_t bytes) {
    std::memset(static_cast<void*>(words + first), 0, bytes);
  });
}

// The two do not overlap. There is no write barrier.
inline void CopyWords(Value* to, const Value* from, size_t count) {
  CoverWords(count,
             [=](size_t first, size_t bytes) { std::memcpy(to + first, from + first, bytes); });
}

}  // namespace tickvm::js
