#include "vm/heap/mapping.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "platform/memory.h"
#include "vm/base/check.h"
#include "vm/heap/vm_range.h"

namespace tickvm::js {
namespace {

// That of 4 KB pages. With larger ones it is merely the step by which a space grows.
constexpr size_t kHugePageSize = 2 * kMiB;
// A space begins in small pages, so that a short script never pays for clearing a huge one.
constexpr size_t kSmallPagedSize = kMiB;
static_assert(kSmallPagedSize % platform::kLargestPageSize == 0);

bool MakeUsable(std::span<std::byte> stretch) {
  constexpr auto kAccess = platform::Access::kReadWrite;
  if (IsVmRangeReserved(stretch.data())) return platform::Protect(stretch, kAccess);
  auto memory = platform::MappedMemory::MapAt(stretch.data(), stretch.size(), kAccess);
  if (memory) memory->Release();
  return memory.has_value();
}

}  // namespace

// Ends at a huge page's boundary, unless small pages will do.
size_t Mapping::RoundedSize(size_t bytes) const {
  if (bytes <= kSmallPagedSize) return bytes == 0 ? 0 : kSmallPagedSize;
  return bytes + (-(reinterpret_cast<uintptr_t>(origin_) + bytes) & (kHugePageSize - 1));
}

void Mapping::Grow(size_t bytes) {
  const size_t size = std::min(RoundedSize(bytes), max_size_);
  const std::span<std::byte> added = Between(size_, size);
  if (bytes > size || !MakeUsable(added)) VM_FATAL("out of memory: the heap cannot grow");
  if (size > kHugePageSize) platform::PreferHugePages(added);
  size_ = size;
}

void Mapping::Trim(size_t bytes) {
  const size_t kept = RoundedSize(bytes);
  if (kept >= size_) return;
  const std::span<std::byte> spare = Between(kept, size_);
  IsVmRangeReserved(spare.data()) ? platform::Decommit(spare) : platform::Unmap(spare);
  size_ = kept;
}

void Mapping::Release(size_t bytes) {
  Trim(bytes);
  if (bytes < size_) platform::DiscardPages(Between(bytes, size_));
}

}  // namespace tickvm::js
