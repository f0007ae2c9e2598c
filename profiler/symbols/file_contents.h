// The bytes of a binary's file, wherever they are kept.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/functional/function_ref.h"
#include "profiler/stream/stream.h"

namespace tickvm {

// A view: it must not outlive the function that it was made from.
struct FileContents {
  uint64_t size;
  // Fails for bytes that are not there, or no longer are.
  absl::FunctionRef<bool(uint64_t offset, std::span<std::byte> to)> read;
};

// The CRC-32 of the file, or of a large file's first and last 2 MiB, where its headers and symbols
// are.
std::optional<FileChecksum> ChecksumOf(const FileContents& file);

}  // namespace tickvm
