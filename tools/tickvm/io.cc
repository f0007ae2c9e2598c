#include "tools/tickvm/io.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace tickvm::shell {
namespace {

// A string can be no longer.
constexpr size_t kMaxFileSize = size_t{1} << 30;

absl::Status SystemError(const char* action, const std::string& name) {
  return {errno == EPIPE ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal,
          absl::StrCat("cannot ", action, " ", name, ": ", std::strerror(errno))};
}

// Whether a failed read or write is worth another try. An inherited pipe may be non-blocking.
bool WaitToRetry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd request{descriptor, event, 0};
  poll(&request, 1, -1);
  return true;
}

int Open(const std::string& path, int flags) {
  if (path.find('\0') == std::string::npos) return open(path.c_str(), flags | O_CLOEXEC, 0666);
  errno = EINVAL;
  return -1;
}

absl::StatusOr<std::string> ReadAll(int descriptor, const std::string& name) {
  struct stat file {};
  fstat(descriptor, &file);
  constexpr size_t kChunk = 4096;
  std::string text;
  size_t size = 0;
  for (size_t wanted = file.st_size; wanted < kMaxFileSize; wanted = size) {
    if (wanted >= text.size()) text.resize(wanted + size / 2 + kChunk);
    const ssize_t count = read(descriptor, text.data() + size, text.size() - size);
    if (count == 0) {
      text.resize(size);
      return text;
    }
    if (count < 0 && !WaitToRetry(descriptor, POLLIN)) return SystemError("read", name);
    if (count > 0) size += count;
  }
  return absl::OutOfRangeError(absl::StrCat("cannot read ", name, ": it is larger than 1 GB"));
}

absl::Status WriteAll(int descriptor, std::string_view text, const std::string& name) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && !WaitToRetry(descriptor, POLLOUT)) return SystemError("write", name);
    if (count > 0) text.remove_prefix(count);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const int descriptor = Open(path, O_RDONLY);
  if (descriptor < 0) return SystemError("read", path);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  return ReadAll(descriptor, path);
}

void RemoveByteOrderMark(std::string& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
}

absl::StatusOr<std::string> ReadJsonFile(const std::string& path) {
  absl::StatusOr<std::string> text = ReadFile(path);
  if (text.ok()) RemoveByteOrderMark(*text);
  return text;
}

absl::StatusOr<std::string> ReadStandardInput() { return ReadAll(STDIN_FILENO, "standard input"); }

absl::Status WriteFile(const std::string& path, std::string_view text) {
  const int descriptor = Open(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (descriptor < 0) return SystemError("write", path);
  absl::Status status = WriteAll(descriptor, text, path);
  if (close(descriptor) != 0) status.Update(SystemError("write", path));
  return status;
}

absl::Status WriteStream(Stream stream, std::string_view text) {
  return stream == Stream::kOutput ? WriteAll(STDOUT_FILENO, text, "standard output")
                                   : WriteAll(STDERR_FILENO, text, "standard error");
}

void Report(std::string_view message) {
  WriteStream(Stream::kError, "tickvm: " + std::string(message) + "\n").IgnoreError();
}

void Report(const absl::Status& failure) { Report(std::string(failure.message())); }

}  // namespace tickvm::shell
