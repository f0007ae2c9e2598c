// The address space of one VM: a single reservation, with the Isolate at a 16 GiB boundary.
//
//   -2 GiB            0                          4 GiB                         12 GiB
//     | pinned space  | Isolate, then the nursery | old space                    |
//
// So a cell's address alone tells its space and its Isolate, and generated code, which keeps the
// Isolate in a register, reaches all pinned data with a 32-bit displacement.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tickvm::js {

class Isolate;

inline constexpr size_t kWordSize = 8;
inline constexpr size_t kGiB = size_t{1} << 30;
inline constexpr size_t kIsolateAlignment = 16 * kGiB;
inline constexpr size_t kPinnedSpaceSize = 2 * kGiB;
inline constexpr int kNurseryWindowBits = 32;
inline constexpr size_t kOldSpaceOffset = size_t{1} << kNurseryWindowBits;
inline constexpr size_t kOldSpaceSize = 8 * kGiB;

// The address of pinned data, relative to its Isolate. Zero refers to nothing.
enum class PinnedOffset : int32_t {};

// `address` must lie in a VM's reservation.
inline Isolate& IsolateOf(const void* address) {
  const uintptr_t bits = reinterpret_cast<uintptr_t>(address) + kPinnedSpaceSize;
  return *reinterpret_cast<Isolate*>(bits & ~(kIsolateAlignment - 1));
}

// `address` must lie in a VM's reservation.
inline bool IsYoung(const void* address) {
  return (reinterpret_cast<uintptr_t>(address) & (kIsolateAlignment - kOldSpaceOffset)) == 0;
}

inline PinnedOffset OffsetOfPinned(const void* address) {
  return static_cast<PinnedOffset>(reinterpret_cast<uintptr_t>(address));
}

template <typename T>
T* PinnedAt(const Isolate& vm, PinnedOffset offset) {
  return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(&vm) + static_cast<int32_t>(offset));
}

}  // namespace tickvm::js
