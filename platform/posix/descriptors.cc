#include "platform/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace tickvm::platform {
namespace {

// Above the numbers that programs count on, and low enough that the kernel need not grow the table,
// which would pause a process that has threads.
constexpr int kFirstOwnedDescriptor = 40;

int Renumber(int descriptor) {
  for (const int least : {kFirstOwnedDescriptor, STDERR_FILENO + 1}) {
    if (descriptor >= least) break;
    if (const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, least); moved >= 0) {
      close(descriptor);
      return moved;
    }
  }
  return descriptor;
}

}  // namespace

int WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

OwnedDescriptor OwnedDescriptor::Open(const std::string& path, int flags, mode_t mode) {
  OwnedDescriptor opened(open(path.c_str(), flags | O_CLOEXEC, mode));
  struct stat status;
  if (opened.state_.number >= 0 && fstat(opened.state_.number, &status) == 0 &&
      (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
    std::error_code then_empty;
    opened.state_.path = std::filesystem::absolute(path, then_empty);
    opened.state_.flags = (flags & O_ACCMODE) | O_APPEND | O_NONBLOCK;
  }
  return opened;
}

OwnedDescriptor::OwnedDescriptor(int descriptor) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return;
  state_.number = Renumber(descriptor);
  state_.device = status.st_dev;
  state_.inode = status.st_ino;
  state_.mark = MarkOpenFile(state_.number);
}

int OwnedDescriptor::Find() {
  if (state_.number < 0 || IsStillOurs()) return state_.number;
  const State lost = std::exchange(state_, {});
  if (lost.path.empty()) return -1;
  OwnedDescriptor again = Open(lost.path, lost.flags);
  if (again.state_.device == lost.device && again.state_.inode == lost.inode) {
    *this = std::move(again);
  }
  return state_.number;
}

int OwnedDescriptor::Close() {
  const int error = state_.number >= 0 && IsStillOurs() && close(state_.number) != 0 ? errno : 0;
  Forget();
  return error;
}

bool OwnedDescriptor::IsStillOurs() const {
  struct stat status;
  return fstat(state_.number, &status) == 0 && status.st_dev == state_.device &&
         status.st_ino == state_.inode && MarkOfOpenFile(state_.number) == state_.mark;
}

}  // namespace tickvm::platform
