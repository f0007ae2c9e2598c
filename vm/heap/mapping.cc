#include "vm/heap/mapping.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "vm/base/check.h"
#include "vm/base/layout.h"

namespace tickvm::js {
namespace {

constexpr size_t kHugePageSize = 2 * kMiB;
// A space begins in small pages, so that a short script never pays for clearing a huge one.
constexpr size_t kSmallPagedSize = kMiB;

// Above any integer that a cell holds, and below the executable and all that the kernel places.
constexpr uintptr_t kLowestIsolate = 16 * kIsolateAlignment;
constexpr uintptr_t kHighestIsolate = 4096 * kIsolateAlignment;

bool MapExactly(std::byte* start, size_t bytes) {
  return mmap(start, bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == start;
}

// A huge page usually takes 0.1 ms to fault in. Where a virtual machine must fetch it from its
// host, or the kernel must first make one, it takes milliseconds, and most often in a collection's
// pause.
std::atomic<bool> huge_pages_are_slow = false;

void TimeHugePage(volatile std::byte* untouched) {
  const auto start = std::chrono::steady_clock::now();
  *untouched = std::byte{0};
  if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds(1)) {
    huge_pages_are_slow = true;
  }
}

}  // namespace

std::byte* MapIsolate(size_t bytes) {
  for (uintptr_t address = kLowestIsolate; address <= kHighestIsolate;
       address += kIsolateAlignment) {
    auto* const start = reinterpret_cast<std::byte*>(address);
    if (MapExactly(start, bytes)) return start;
  }
  return nullptr;
}

// Ends at a huge page's boundary, unless small pages will do.
size_t Mapping::RoundedSize(size_t bytes) const {
  if (bytes <= kSmallPagedSize) return bytes == 0 ? 0 : kSmallPagedSize;
  return bytes + (-(reinterpret_cast<uintptr_t>(origin_) + bytes) & (kHugePageSize - 1));
}

void Mapping::Grow(size_t bytes) {
  const size_t size = std::min(RoundedSize(bytes), max_size_);
  std::byte* const start = StartOf(size_, size);
  if (bytes > size || !MapExactly(start, size - size_)) {
    VM_FATAL("out of memory: the heap cannot grow");
  }
  if (huge_pages_are_slow) {
    // What lies this far back has been touched, and the kernel may merge its pages at leisure.
    constexpr size_t kUntouchedSize = 32 * kMiB;
    const size_t settled = size_ - std::min(size_, kUntouchedSize);
    madvise(StartOf(0, settled), settled, MADV_HUGEPAGE);
    madvise(start, size - size_, MADV_NOHUGEPAGE);
  } else if (size > kHugePageSize) {
    madvise(start, size - size_, MADV_HUGEPAGE);
    TimeHugePage(StartOf(size - 1, size));
  }
  size_ = size;
}

void Mapping::Trim(size_t bytes) {
  const size_t kept = RoundedSize(bytes);
  if (kept >= size_) return;
  munmap(StartOf(kept, size_), size_ - kept);
  size_ = kept;
}

}  // namespace tickvm::js
