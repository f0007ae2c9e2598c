// The binaries that are loaded in this process, and reading them without risk.
//
// The program may unload a library or truncate its file at any moment, after which touching its
// pages is fatal. So nothing here hands out a pointer: bytes are copied, and a copy may fail.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"

namespace tickvm::platform {

// A part of an image that came from its file.
struct ImageSegment {
  uintptr_t start = 0;
  size_t size = 0;
  size_t file_offset = 0;
  bool is_executable = false;
  bool is_writable = false;
};

struct LoadedImage {
  std::string path;  // Where its file is or was. "[vdso]" for the kernel's image, which has none.
  // The paths by which its file may be found now, best first. Any may lead to some other file.
  std::vector<std::string> possible_files;
  std::string build_id;  // Lower-case hex, or empty if it has none.
  bool is_program = false;
  bool may_unload = false;  // False only where that is certain.
  uintptr_t bias = 0;       // An address in the process minus the same in the file's tables.

  std::vector<ImageSegment> segments;  // Never empty.
  ImageSegment header;                 // From the start of the first segment through the build id.
  ImageSegment unwind_index;           // .eh_frame_hdr, or .ARM.exidx on 32-bit ARM. May be empty.
  ImageSegment dynamic;                // .dynamic. May be empty.
};

// How many images the loader has loaded and unloaded so far.
struct LoaderCounts {
  uint64_t loads = 0;
  uint64_t unloads = 0;

  friend bool operator==(const LoaderCounts&, const LoaderCounts&) = default;
};

// Cheap. Both take the loader's lock.
LoaderCounts CountLoadedImages();
// Gives the images in the order of loading. None is loaded or unloaded until `visit` returns.
void WithLoadedImages(absl::FunctionRef<void(LoaderCounts, std::vector<LoadedImage>)> visit);

// Fails, in place of a fault, if any of the bytes at `from` cannot be read.
[[nodiscard]] bool CopyFromMemory(uintptr_t from, std::span<std::byte> to);

// The number by which ELF knows this process's CPU.
uint16_t ElfMachineOfThisProcess();

// Holds on to a file without a descriptor, so it stays readable if the file is deleted or replaced,
// or the process changes its root or closes descriptors. Writes to the file itself do show.
class HeldFile {
 public:
  // Fails unless `path` is a regular file that is not empty.
  static std::optional<HeldFile> Open(const std::string& path);
  // The file that the kernel started. That may be the loader, or a file that has lost its name.
  static std::optional<HeldFile> OpenExecutable();

  HeldFile(HeldFile&& other) noexcept : mapping_(std::exchange(other.mapping_, {})) {}
  HeldFile& operator=(HeldFile other) noexcept {
    std::swap(mapping_, other.mapping_);
    return *this;
  }
  ~HeldFile();

  size_t size() const { return mapping_.size(); }  // When it was opened.
  [[nodiscard]] bool Read(uint64_t offset, std::span<std::byte> to) const;

 private:
  explicit HeldFile(std::span<std::byte> mapping) : mapping_(mapping) {}

  std::span<std::byte> mapping_;
};

}  // namespace tickvm::platform
