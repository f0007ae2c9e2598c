#include "platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "platform/posix/pages.h"

namespace tickvm::platform {
namespace {

void AdvisePagesInside(std::span<std::byte> range, int advice) {
  const std::span<std::byte> pages = PagesInside(range);
  if (!pages.empty()) madvise(pages.data(), pages.size(), advice);
}

// SIZE_MAX if there is none.
size_t CapOn(int resource) {
  rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &cap);
  return static_cast<size_t>(std::min<rlim_t>(cap.rlim_cur, SIZE_MAX));
}

size_t BytesLeftOf(int resource, size_t used_pages) {
  const size_t cap = CapOn(resource);
  return cap - std::min(cap, used_pages * PageSize());
}

}  // namespace

std::optional<MappedMemory> MappedMemory::MapAt(std::byte* start, size_t bytes, Access access) {
  std::byte* const given = MapPages(start, bytes, access, MAP_FIXED_NOREPLACE);
  if (given == nullptr) return std::nullopt;
  MappedMemory memory({given, bytes});
  // Old kernels, emulators and sanitizers take the address for a mere hint.
  if (given != start) return std::nullopt;
  return memory;
}

void DiscardPages(std::span<std::byte> range) { AdvisePagesInside(range, MADV_DONTNEED); }

void ReleaseFreedMallocMemory() { malloc_trim(0); }

void PreferHugePages(std::span<std::byte> range) { AdvisePagesInside(range, MADV_HUGEPAGE); }

void PreferSmallPages(std::span<std::byte> range) { AdvisePagesInside(range, MADV_NOHUGEPAGE); }

std::optional<size_t> AddressSpaceCap() {
  const size_t cap = std::min(CapOn(RLIMIT_AS), CapOn(RLIMIT_DATA));
  return cap == SIZE_MAX ? std::nullopt : std::optional(cap);
}

std::optional<size_t> AddressSpaceLeft() {
  if (!AddressSpaceCap()) return std::nullopt;
  // Without /proc these stay zero, and the caps themselves are the best answer.
  size_t all_pages = 0;
  size_t data_pages = 0;
  size_t other = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> other >> other >> other >> other >> data_pages;
  return std::min(BytesLeftOf(RLIMIT_AS, all_pages), BytesLeftOf(RLIMIT_DATA, data_pages));
}

}  // namespace tickvm::platform
