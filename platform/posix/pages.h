// What the implementations of platform/memory.h share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "platform/memory.h"

namespace tickvm::platform {

// Anonymous private pages, with more `flags` for mmap. Null on failure.
std::byte* MapPages(std::byte* start, size_t bytes, Access access, int flags);

inline size_t OffsetInPage(const std::byte* address) {
  return reinterpret_cast<uintptr_t>(address) % PageSize();
}

// Empty if no page lies wholly in `range`.
inline std::span<std::byte> PagesInside(std::span<std::byte> range) {
  const size_t before = (PageSize() - OffsetInPage(range.data())) % PageSize();
  if (before > range.size()) return {};
  return range.subspan(before, (range.size() - before) / PageSize() * PageSize());
}

}  // namespace tickvm::platform
