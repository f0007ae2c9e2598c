#include "profiler/signal/sample_words.h"

namespace tickvm::signal_safe {
namespace {

#if defined(__x86_64__)
// The loader picks the version once, before the program starts.
[[gnu::target_clones("avx2", "default")]]
#endif
void CopyWithWidestVectors(Address* to, const void* from,
                                                                     size_t blocks) {
  using Vector [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = Address;
  constexpr size_t kVectors = kCopyBlockWords * sizeof(Address) / sizeof(Vector);
  Vector* target = reinterpret_cast<Vector*>(to);
  const Vector* source = static_cast<const Vector*>(from);
  for (; blocks > 0; --blocks, source += kVectors, target += kVectors) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      target[i] = source[i];
      asm("");  // Keeps the compiler from making a memcpy of the loop.
    }
  }
}

}  // namespace

void CopyBlocks(Address* to, const void* from, size_t blocks) noexcept {
  CopyWithWidestVectors(to, from, blocks);
}

}  // namespace tickvm::signal_safe
