#include "profiler/symbols/library_image.h"

#include <algorithm>
#include <utility>

namespace tickvm {

using platform::CopyFromMemory;
using platform::HeldFile;
using platform::ImageSegment;

namespace {

// Zeroes those bytes of `part`, read from `offset` in the file, that no read-only segment holds.
void KeepOnlyReadOnlySegments(std::span<const ImageSegment> segments, uint64_t offset,
                              std::span<std::byte> part) {
  const auto index = [&](uint64_t file_offset) {
    return static_cast<size_t>(std::clamp(file_offset, offset, offset + part.size()) - offset);
  };
  size_t kept_to = 0;
  for (const ImageSegment& segment : segments) {
    if (segment.is_writable) continue;
    for (; kept_to < index(segment.file_offset); ++kept_to) part[kept_to] = {};
    kept_to = std::max(kept_to, index(segment.file_offset + segment.size));
  }
  std::ranges::fill(part.subspan(kept_to), std::byte{});
}

}  // namespace

LibraryImage::LibraryImage(platform::LoadedImage layout, std::optional<HeldFile> likely_file)
    : layout_(std::move(layout)), header_(layout_.header.size) {
  if (!CopyFromMemory(layout_.header.start, header_)) return;
  if (layout_.build_id.empty()) {
    const auto read = [this](uint64_t offset, std::span<std::byte> to) {
      if (!ReadLoadedPartOfFile(offset, to)) return false;
      KeepOnlyReadOnlySegments(layout_.segments, offset, to);
      return true;
    };
    loaded_checksum_ = ChecksumOf({LoadedPartSize(), read});
  }
  found_file_ = TryFile(std::move(likely_file));
  for (const std::string& path : std::exchange(layout_.possible_files, {})) {
    found_file_ = found_file_ || TryFile(HeldFile::Open(path));
  }
  if (!found_file_) file_.reset();
}

bool LibraryImage::TryFile(std::optional<HeldFile> file) {
  file_ = std::move(file);
  if (!IsStillInFile()) return false;
  if (!layout_.build_id.empty()) return true;

  const auto read = [this](uint64_t offset, std::span<std::byte> to) {
    return file_->Read(offset, to);
  };
  const auto read_as_loaded = [&](uint64_t offset, std::span<std::byte> to) {
    if (!read(offset, to)) return false;
    KeepOnlyReadOnlySegments(layout_.segments, offset, to);
    return true;
  };
  if (ChecksumOf({LoadedPartSize(), read_as_loaded}) != loaded_checksum_) return false;
  file_checksum_ = ChecksumOf({file_->size(), read});
  return file_checksum_.has_value();
}

std::optional<FileChecksum> LibraryImage::checksum() const {
  return file_checksum_ ? file_checksum_ : loaded_checksum_;
}

bool LibraryImage::IsSameBuild(const LibraryImage& later) const {
  // A file that is gone by now does not make the image another one.
  return header_ == later.header_ && layout_.build_id == later.layout_.build_id &&
         loaded_checksum_ == later.loaded_checksum_ &&
         (!later.found_file_ || file_checksum_ == later.file_checksum_);
}

size_t LibraryImage::KeepCopy(size_t budget) {
  const uint64_t size = file_ ? file_->size() : LoadedPartSize();
  if (size > budget) return 0;
  std::vector<std::byte> copy(size);
  if (!(file_ ? ReadFile(0, copy) : ReadLoadedPartOfFile(0, copy) && IsStillInMemory())) return 0;
  copy_ = std::move(copy);
  file_.reset();
  return copy_.size();
}

const ImageSegment* LibraryImage::SegmentAt(uintptr_t address) const {
  for (const ImageSegment& segment : layout_.segments) {
    if (address - segment.start < segment.size) return &segment;
  }
  return nullptr;
}

bool LibraryImage::Read(uintptr_t address, std::span<std::byte> to) const {
  const ImageSegment* const segment = SegmentAt(address);
  if (!segment || to.size() > segment->start + segment->size - address) return false;
  if (copy_.empty() && is_loaded_ && CopyFromMemory(address, to) && IsStillInMemory()) return true;
  return ReadFile(segment->file_offset + (address - segment->start), to);
}

std::unique_ptr<ElfFile> LibraryImage::ReadElfFile(ElfFile::Parts parts) const {
  if (!found_file_) return nullptr;
  const auto read = [this](uint64_t offset, std::span<std::byte> to) {
    return ReadFile(offset, to);
  };
  const FileContents contents{file_ ? file_->size() : copy_.size(), read};
  std::unique_ptr<ElfFile> file = ElfFile::Read(contents, parts);
  if (file_checksum_ && ChecksumOf(contents) != file_checksum_) return nullptr;
  return file;
}

bool LibraryImage::ReadLoadedPartOfFile(uint64_t offset, std::span<std::byte> to) const {
  return std::ranges::all_of(layout_.segments, [&](const ImageSegment& segment) {
    const uint64_t start = std::max<uint64_t>(offset, segment.file_offset);
    const uint64_t end = std::min<uint64_t>(offset + to.size(), segment.file_offset + segment.size);
    return start >= end || CopyFromMemory(segment.start + (start - segment.file_offset),
                                          to.subspan(start - offset, end - start));
  });
}

uint64_t LibraryImage::LoadedPartSize() const {
  uint64_t size = 0;
  for (const ImageSegment& segment : layout_.segments) {
    size = std::max<uint64_t>(size, segment.file_offset + segment.size);
  }
  return size;
}

bool LibraryImage::ReadFile(uint64_t offset, std::span<std::byte> to) const {
  if (file_) return file_->Read(offset, to) && IsStillInFile();
  if (offset > copy_.size() || to.size() > copy_.size() - offset) return false;
  std::copy_n(copy_.data() + offset, to.size(), to.data());
  return true;
}

bool LibraryImage::IsStillInMemory() const {
  std::vector<std::byte> header(header_.size());
  return CopyFromMemory(layout_.header.start, header) && header == header_;
}

bool LibraryImage::IsStillInFile() const {
  std::vector<std::byte> header(header_.size());
  return file_ && file_->Read(layout_.header.file_offset, header) && header == header_;
}

}  // namespace tickvm
