// Small reads from libraries' code and unwind tables.
//
// A safe read from an image takes system calls, so a few blocks are kept. That bounds the memory,
// however large the tables are. Not thread-safe.

#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "profiler/symbols/library_image.h"
#include "profiler/unwind/unwind_rule.h"

namespace tickvm {

class ImageBlockCache {
 public:
  // The bytes from `address` to the end of its block, valid until the next call. Empty on failure.
  std::span<const std::byte> BytesAt(const LibraryImage& image, Word address);
  // Needed whenever an address may have passed to another image.
  void Clear() { blocks_ = {}; }

 private:
  static constexpr size_t kBlockSize = sizeof(Word) == 8 ? 4096 : 1024;

  struct Block {
    Word start = 0;
    size_t size = 0;  // Less than kBlockSize at the edge of a segment.
    std::array<std::byte, kBlockSize> bytes;
  };

  std::array<std::unique_ptr<Block>, 64> blocks_;
};

class ImageReader {
 public:
  ImageReader(const LibraryImage& image, ImageBlockCache& cache) : image_(image), cache_(cache) {}

  const platform::LoadedImage& layout() const { return image_.layout(); }

  [[nodiscard]] bool Read(Word address, std::span<std::byte> to) const;

  template <typename T>
  std::optional<T> At(Word address) const {
    T value;
    if (!Read(address, std::as_writable_bytes(std::span(&value, 1)))) return std::nullopt;
    return value;
  }

 private:
  const LibraryImage& image_;
  ImageBlockCache& cache_;
};

}  // namespace tickvm
