#include "profiler/unwind/image_reader.h"

#include <algorithm>
#include <cstring>

namespace tickvm {

std::span<const std::byte> ImageBlockCache::BytesAt(const LibraryImage& image, Word address) {
  std::unique_ptr<Block>& block = blocks_[address / kBlockSize % blocks_.size()];
  if (!block) block = std::make_unique<Block>();
  if (address - block->start >= block->size) {
    const platform::ImageSegment* const segment = image.SegmentAt(address);
    if (!segment) return {};
    const Word aligned = address - address % kBlockSize;
    block->start = std::max(aligned, segment->start);
    block->size = std::min(aligned + kBlockSize, segment->start + segment->size) - block->start;
    if (!image.Read(block->start, {block->bytes.data(), block->size})) {
      block->size = 0;
      return {};
    }
  }
  return std::span(block->bytes.data(), block->size).subspan(address - block->start);
}

bool ImageReader::Read(Word address, std::span<std::byte> to) const {
  while (!to.empty()) {
    const std::span<const std::byte> bytes = cache_.BytesAt(image_, address);
    if (bytes.empty()) return false;
    const size_t size = std::min(bytes.size(), to.size());
    std::memcpy(to.data(), bytes.data(), size);
    address += size;
    to = to.subspan(size);
  }
  return true;
}

}  // namespace tickvm
