#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "platform/loaded_images.h"

namespace tickvm::platform {

std::optional<HeldFile> HeldFile::Open(const std::string& path) {
  // The path may come from a log, and opening a device or a pipe could block or have effects.
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return std::nullopt;
  void* start = MAP_FAILED;
  if (fstat(descriptor, &status) == 0 && std::in_range<size_t>(status.st_size)) {
    start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  }
  close(descriptor);
  if (start == MAP_FAILED) return std::nullopt;
  return HeldFile({static_cast<std::byte*>(start), static_cast<size_t>(status.st_size)});
}

HeldFile::~HeldFile() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
}

bool HeldFile::Read(uint64_t offset, std::span<std::byte> to) const {
  return offset <= size() && to.size() <= size() - offset &&
         CopyFromMemory(reinterpret_cast<uintptr_t>(mapping_.data() + offset), to);
}

}  // namespace tickvm::platform
