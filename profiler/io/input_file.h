// A file, a gzipped file or standard input, read as a stream. Memory follows the longest line, or
// other piece, that is asked for at once. A byte order mark and the CR of a CRLF are removed.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

struct gzFile_s;

namespace tickvm {

class InputFile {
 public:
  // Gets the bytes read so far, and the file's size or else 0.
  using Progress = std::function<void(uint64_t done, uint64_t total)>;

  // V8 writes a whole script on one line, and its longest string has 512 million characters.
  static constexpr size_t kMaxLineLength = size_t{1} << 30;

  // "-" is standard input.
  static absl::StatusOr<InputFile> Open(const std::string& path, Progress progress = nullptr);

  const std::string& name() const { return name_; }

  // When a regular file was last written, as time since 1970; else zero.
  std::chrono::nanoseconds written() const { return written_; }

  // The start of what is unread. Valid until more is read.
  std::string_view Peek() const { return {buffer_.get() + begin_, end_ - begin_}; }
  // Makes Peek() longer. Returns false if nothing more can be read.
  bool Refill();
  void Skip(size_t bytes) { begin_ += bytes; }

  // The next line that has a line ending, without it. Valid until the next call.
  std::optional<std::string_view> NextLine();

  // "name:number: " for a line, to start a message with.
  std::string Place(uint64_t line) const;
  uint64_t lines_read() const { return lines_read_; }

  // All that is unread. After the last line, that is a torn line or nothing.
  std::string_view ReadRest();

  // Why reading stopped early. DataLoss means that what came before is good.
  const absl::Status& status() const { return status_; }

 private:
  struct CloseFile {
    void operator()(gzFile_s* file) const;
  };

  InputFile() = default;

  std::string name_;
  std::chrono::nanoseconds written_{};
  std::unique_ptr<gzFile_s, CloseFile> file_;
  uint64_t file_size_ = 0;
  Progress progress_;
  absl::Status status_;
  uint64_t lines_read_ = 0;

  std::unique_ptr<char[]> buffer_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace tickvm
