#include "platform/descriptors.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include <cstdint>
#include <limits>

#include "platform/linux/seccomp.h"

namespace tickvm::platform {
namespace {

struct flock LockOfRange(short type, off_t start, off_t length) {
  struct flock lock {};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = start;
  lock.l_len = length;
  return lock;
}

// The same in every process, which std::hash and absl::Hash do not promise.
off_t OffsetOfName(std::string_view name) {
  uint64_t hash = 0;
  for (const char c : name) hash = (hash + static_cast<unsigned char>(c)) * 0x9E3779B97F4A7C15;
  return static_cast<off_t>(hash % std::numeric_limits<off_t>::max());
}

}  // namespace

bool OwnedDescriptor::SendSignals(int signal) {
  if (fcntl(state_.number, F_SETSIG, signal) != 0) return false;
  state_.mark = signal;
  return fcntl(state_.number, F_SETFL, O_ASYNC) == 0;
}

void UseOwnDescriptorTable() {
  if (HasSystemCallFilter()) return;
  close_range(0, std::numeric_limits<unsigned>::max(), CLOSE_RANGE_UNSHARE);
}

// The mark is the signal that the file would send if it were asked to send any.
int MarkOpenFile(int descriptor) {
  if (MarkOfOpenFile(descriptor) == 0 && !(fcntl(descriptor, F_GETFL) & O_ASYNC)) {
    fcntl(descriptor, F_SETSIG, SIGWINCH);
  }
  return MarkOfOpenFile(descriptor);
}

int MarkOfOpenFile(int descriptor) { return fcntl(descriptor, F_GETSIG); }

// A claim is a lock on one byte of the directory. A directory can take only shared locks, so each
// claimant takes one and then looks for another's.
bool ClaimName(int directory, std::string_view name) {
  struct flock ours = LockOfRange(F_RDLCK, OffsetOfName(name), 1);
  struct flock other = LockOfRange(F_WRLCK, OffsetOfName(name), 1);
  if (fcntl(directory, F_OFD_SETLK, &ours) != 0) return true;
  return fcntl(directory, F_OFD_GETLK, &other) != 0 || other.l_type == F_UNLCK;
}

void GiveUpClaims(int directory) {
  struct flock all = LockOfRange(F_UNLCK, 0, 0);
  fcntl(directory, F_OFD_SETLK, &all);
}

}  // namespace tickvm::platform
