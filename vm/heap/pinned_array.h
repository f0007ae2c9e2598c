// Zeroed arrays of pinned side data.
#pragma once

#include <cstddef>
#include <span>

#include "vm/heap/allocation.h"

namespace tickvm::js {

template <typename T>
std::span<T> NewPinnedArray(IsolateData& vm, size_t count) {
  if (count == 0) return {};
  return {static_cast<T*>(AllocatePinnedData(vm, count * sizeof(T))), count};
}

template <typename T>
void FreePinnedArray(std::span<T> array) {
  if (!array.empty()) FreePinnedData(array.data(), array.size_bytes());
}

}  // namespace tickvm::js
