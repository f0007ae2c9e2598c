#include "profiler/symbols/file_contents.h"

#include <zlib.h>

#include <algorithm>
#include <vector>

namespace tickvm {

std::optional<FileChecksum> ChecksumOf(const FileContents& file) {
  constexpr uint64_t kSummedAtEachEnd = 2 << 20;
  std::vector<std::byte> buffer(32 << 10);  // Divides kSummedAtEachEnd.
  uLong sum = 0;
  for (uint64_t offset = 0; offset < file.size;) {
    const std::span part(buffer.data(), std::min<uint64_t>(buffer.size(), file.size - offset));
    if (!file.read(offset, part)) return std::nullopt;
    sum = crc32(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
    offset += part.size();
    if (offset == kSummedAtEachEnd) offset = std::max(offset, file.size - kSummedAtEachEnd);
  }
  return static_cast<FileChecksum>(sum);
}

}  // namespace tickvm
