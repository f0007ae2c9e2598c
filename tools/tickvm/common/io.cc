#include "tools/tickvm/common/io.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "platform/descriptors.h"

namespace shell {
namespace {

absl::Status SystemError(int error, const char* action, const std::string& name) {
  return {error == EPIPE ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal,
          absl::StrCat("cannot ", action, " ", name, ": ", std::strerror(error))};
}

absl::StatusOr<std::string> ReadNamed(int descriptor, const std::string& name) {
  std::string text;
  const int error = ReadToEnd(descriptor, text);
  if (error == EFBIG)
    return absl::OutOfRangeError("cannot read " + name + ": it is larger than 1 GB");
  if (error != 0) return SystemError(error, "read", name);
  return text;
}

}  // namespace

int ReadToEnd(int descriptor, std::string& text) {
  constexpr size_t kMaxSize = size_t{1} << 30;
  constexpr size_t kChunk = 4096;
  struct stat file {};
  fstat(descriptor, &file);
  size_t size = 0;
  for (size_t wanted = file.st_size; wanted < kMaxSize; wanted = size) {
    if (wanted >= text.size()) text.resize(wanted + size / 2 + kChunk);
    const ssize_t count = read(descriptor, text.data() + size, text.size() - size);
    if (count == 0) {
      text.resize(size);
      return 0;
    }
    if (count > 0) {
      size += count;
    } else if (errno == EAGAIN) {
      // An inherited pipe may be non-blocking.
      pollfd request{descriptor, POLLIN, 0};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return EFBIG;
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  if (path.find('\0') != std::string::npos) return SystemError(EINVAL, "read", path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemError(errno, "read", path);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  return ReadNamed(descriptor, path);
}

absl::StatusOr<std::string> ReadStandardInput() {
  return ReadNamed(STDIN_FILENO, "standard input");
}

absl::Status WriteDescriptor(int descriptor, std::string_view text) {
  const int error = tickvm::platform::WriteAll(descriptor, text);
  if (error == 0) return absl::OkStatus();
  return SystemError(error, "write",
                     descriptor == STDERR_FILENO ? "standard error" : "standard output");
}

absl::Status WriteStream(Stream stream, std::string_view text) {
  return WriteDescriptor(stream == Stream::kOutput ? STDOUT_FILENO : STDERR_FILENO, text);
}

void Report(std::string_view message) {
  WriteStream(Stream::kError, "tickvm: " + std::string(message) + "\n").IgnoreError();
}

void Report(const absl::Status& failure) { Report(std::string(failure.message())); }

}  // namespace shell
