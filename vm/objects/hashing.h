// The hash function of strings, objects and collection keys.
#pragma once

#include <cstdint>

namespace tickvm::js {

inline uint64_t MixIntoHash(uint64_t state, uint64_t word) {
  const __uint128_t product = static_cast<__uint128_t>(state ^ word) * 0x9DDF'EA08'EB38'2D69;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// The top bit is set, so a hash is never zero, and a word that ends in one is never a reference.
inline uint32_t FinishHash(uint64_t state) {
  return static_cast<uint32_t>(state ^ state >> 32) | uint32_t{1} << 31;
}

}  // namespace tickvm::js
