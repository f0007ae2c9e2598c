#include "platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "platform/posix/pages.h"

namespace tickvm::platform {
namespace {

int ProtectionFor(Access access) {
  if (access == Access::kNone) return PROT_NONE;
  return PROT_READ | (access == Access::kReadWrite ? PROT_WRITE : PROT_EXEC);
}

}  // namespace

std::byte* MapPages(std::byte* start, size_t bytes, Access access, int flags) {
  void* const given = mmap(start, bytes, ProtectionFor(access),
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return given == MAP_FAILED ? nullptr : static_cast<std::byte*>(given);
}

size_t PageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

std::optional<MappedMemory> MappedMemory::Map(size_t bytes, Access access) {
  std::byte* const start = MapPages(nullptr, bytes, access, /*flags=*/0);
  if (start == nullptr) return std::nullopt;
  return MappedMemory({start, bytes});
}

MappedMemory::~MappedMemory() { Unmap(bytes_); }

void Unmap(std::span<std::byte> range) {
  if (!range.empty()) munmap(range.data(), range.size());
}

void Decommit(std::span<std::byte> range) {
  if (MapPages(range.data(), range.size(), Access::kNone, MAP_FIXED) == nullptr)
    DiscardPages(range);
}

bool Protect(std::span<std::byte> range, Access access) {
  if (range.empty()) return true;
  const size_t before = OffsetInPage(range.data());
  if (mprotect(range.data() - before, before + range.size(), ProtectionFor(access)) != 0) {
    return false;
  }
  if (access == Access::kReadExecute) {
    auto* const code = reinterpret_cast<char*>(range.data());
    __builtin___clear_cache(code, code + range.size());
  }
  return true;
}

}  // namespace tickvm::platform
