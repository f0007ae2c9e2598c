// The bytes of one binary as this process loaded it, for unwind rules and names.
//
// Invariants:
//  - A read gives that binary's bytes or fails. It never faults, and never gives those of another
//    build, whatever has become of the library and its file: each read is checked afterwards.
//  - The file is found once, at the start, and is then held without its path or a descriptor.
//
// Not thread-safe.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "platform/loaded_images.h"
#include "profiler/symbols/elf_file.h"
#include "profiler/symbols/file_contents.h"

namespace tickvm {

class LibraryImage {
 public:
  // The image must stay loaded during the call. `likely_file` is tried before any path.
  explicit LibraryImage(platform::LoadedImage layout,
                        std::optional<platform::HeldFile> likely_file = std::nullopt);

  const platform::LoadedImage& layout() const { return layout_; }
  // Only for a binary without a build id. If its file was not found, no file has this checksum.
  std::optional<FileChecksum> checksum() const;
  // For an image that was found later at the same address.
  bool IsSameBuild(const LibraryImage& later) const;

  // Copies the whole binary, if that takes at most `budget` bytes, so that it can be read even
  // after it is both unloaded and overwritten. Returns the bytes used.
  size_t KeepCopy(size_t budget);
  void NoteUnloaded() { is_loaded_ = false; }

  // Null if nothing of the file was loaded at `address`.
  const platform::ImageSegment* SegmentAt(uintptr_t address) const;
  // The bytes must lie in one segment.
  [[nodiscard]] bool Read(uintptr_t address, std::span<std::byte> to) const;

  // The file has the symbols that are not loaded. Null if it was not found, or has been
  // overwritten.
  std::unique_ptr<ElfFile> ReadElfFile(ElfFile::Parts parts = ElfFile::Parts::kSymbols) const;

 private:
  // The file as the loaded segments show it. Leaves alone the bytes that were not loaded.
  bool ReadLoadedPartOfFile(uint64_t offset, std::span<std::byte> to) const;
  uint64_t LoadedPartSize() const;
  bool TryFile(std::optional<platform::HeldFile> file);
  bool ReadFile(uint64_t offset, std::span<std::byte> to) const;
  bool IsStillInMemory() const;
  bool IsStillInFile() const;

  platform::LoadedImage layout_;
  std::vector<std::byte> header_;  // Changes with every build that has an id, and with most others.
  std::optional<FileChecksum> loaded_checksum_;
  std::optional<FileChecksum> file_checksum_;
  bool is_loaded_ = true;
  bool found_file_ = false;
  std::optional<platform::HeldFile> file_;
  std::vector<std::byte> copy_;  // Laid out as the file is. Takes the place of `file_`.
};

}  // namespace tickvm
