// Address space and pages: all that the heap and the code spaces ask of the operating system.
//
// Pages may be 4, 16 or 64 KB. Each call rounds for itself, so callers need not know which.
// No page can be writable and executable at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace tickvm::platform {

// A multiple of every page size, for layouts that are fixed when compiling.
inline constexpr size_t kLargestPageSize = size_t{64} << 10;

size_t PageSize();

// kNone only keeps other mappings out of the range, and uses no memory.
enum class Access : uint8_t { kNone, kReadWrite, kReadExecute };

// Owns a range of private pages, which are zero at first and use memory only once touched.
class MappedMemory {
 public:
  // Wherever there is room. Fails if the process may map no more, or is denied that access.
  static std::optional<MappedMemory> Map(size_t bytes, Access access);
  // At the page boundary `start`. Also fails if any of the range is taken or does not exist.
  static std::optional<MappedMemory> MapAt(std::byte* start, size_t bytes, Access access);

  MappedMemory() = default;
  MappedMemory(MappedMemory&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedMemory& operator=(MappedMemory other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedMemory();

  std::span<std::byte> bytes() const { return bytes_; }
  // Leaves the pages mapped, for the caller to Unmap().
  std::span<std::byte> Release() { return std::exchange(bytes_, {}); }

 private:
  explicit MappedMemory(std::span<std::byte> bytes) : bytes_(bytes) {}

  std::span<std::byte> bytes_;
};

// `range` begins at a page boundary.
void Unmap(std::span<std::byte> range);

// Sets the access of every page that `range` touches. kReadExecute also makes the instruction cache
// see what was written in `range`, and fails where executable memory is denied.
[[nodiscard]] bool Protect(std::span<std::byte> range, Access access);

// Gives back the memory of the pages that lie wholly in `range`. They keep their access, and their
// contents become zero.
void DiscardPages(std::span<std::byte> range);

// Makes whole pages what they were when mapped with Access::kNone.
void Decommit(std::span<std::byte> range);

// Gives back what malloc holds free, for the whole process.
void ReleaseFreedMallocMemory();

// A hint that the whole pages of `range` will all be used.
void PreferHugePages(std::span<std::byte> range);

// A hint that little of `range` will be used.
void PreferSmallPages(std::span<std::byte> range);

// How many bytes the process may map in all (`ulimit -v` or `-d`), if it is capped.
std::optional<size_t> AddressSpaceCap();
// How many more it may map now.
std::optional<size_t> AddressSpaceLeft();

}  // namespace tickvm::platform
