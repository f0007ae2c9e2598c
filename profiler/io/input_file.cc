#include "profiler/io/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "profiler/io/text.h"

namespace tickvm {
namespace {

// Small enough to be still in the processor's cache when it is parsed.
constexpr size_t kInputChunkSize = 256 << 10;

}  // namespace

void InputFile::CloseFile::operator()(gzFile_s* file) const { gzclose(file); }

absl::StatusOr<InputFile> InputFile::Open(const std::string& path, Progress progress) {
  InputFile input;
  input.name_ = path == "-" ? "standard input" : path;
  const int fd = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return absl::ErrnoToStatus(errno, absl::StrCat("cannot open ", input.name_));
  if (struct stat file; fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
    input.file_size_ = file.st_size;
    input.written_ =
        std::chrono::seconds(file.st_mtim.tv_sec) + std::chrono::nanoseconds(file.st_mtim.tv_nsec);
  }
  input.file_.reset(gzdopen(fd, "rb"));
  input.progress_ = std::move(progress);
  if (!input.Refill() && !input.status_.ok()) return input.status_;
  input.begin_ = input.end_ - exporter::WithoutBom(input.Peek()).size();
  return input;
}

std::optional<std::string_view> InputFile::NextLine() {
  size_t length = Peek().find('\n');
  while (length == std::string_view::npos) {
    const size_t searched = end_ - begin_;
    if (!Refill()) return std::nullopt;
    length = Peek().find('\n', searched);
  }
  std::string_view line = Peek().substr(0, length);
  begin_ += length + 1;
  ++lines_read_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string InputFile::Place(uint64_t line) const { return absl::StrCat(name_, ":", line, ": "); }

std::string_view InputFile::ReadRest() {
  while (Refill()) {
  }
  const std::string_view rest = Peek();
  begin_ = end_;
  return rest;
}

bool InputFile::Refill() {
  if (!status_.ok()) return false;
  const std::string_view unread = Peek();
  if (unread.size() > kMaxLineLength) {
    status_ = absl::OutOfRangeError(Place(lines_read_ + 1) + "the line is over the limit of 1 GiB");
    return false;
  }
  if (unread.size() + kInputChunkSize > capacity_) {
    // Pages that are never written cost nothing, so growing fourfold only saves copies.
    capacity_ = std::min<uint64_t>(uint64_t{4} * (unread.size() + kInputChunkSize),
                                   kMaxLineLength + kInputChunkSize);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy(unread.begin(), unread.end(), larger.get());
    buffer_ = std::move(larger);
  } else if (begin_ > 0) {
    std::memmove(buffer_.get(), unread.data(), unread.size());
  }
  begin_ = 0;
  end_ = unread.size();

  const int count = gzread(file_.get(), buffer_.get() + end_, kInputChunkSize);
  if (count > 0) {
    end_ += count;
    if (progress_) progress_(std::max<z_off_t>(gzoffset(file_.get()), 0), file_size_);
    return true;
  }
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) {
    status_ = absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", name_));
  } else if (error == Z_BUF_ERROR) {
    status_ = absl::DataLossError(absl::StrCat(name_, ": the gzip data ends early"));
  } else if (error != Z_OK) {
    status_ = absl::InvalidArgumentError(absl::StrCat(name_, ": the gzip data is corrupt"));
  }
  return false;
}

}  // namespace tickvm
