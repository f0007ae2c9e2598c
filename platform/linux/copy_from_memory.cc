#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "platform/loaded_images.h"

namespace tickvm::platform {
namespace {

constexpr size_t kProbedPageSize = 4096;

// Has the kernel read a word, by asking it to move no waiters if the word is zero.
bool IsPageReadable(uintptr_t address) {
  uint32_t other = 0;
  return syscall(SYS_futex, address & -kProbedPageSize, FUTEX_CMP_REQUEUE_PRIVATE, 0, nullptr,
                 &other, 0) == 0 ||
         errno == EAGAIN;
}

// Not memcpy, which sanitizers would fault for reading the gaps that they put between variables.
__attribute__((no_sanitize("address", "thread", "undefined"))) void CopyUnchecked(uintptr_t from,
                                                                                  std::byte* to,
                                                                                  size_t size) {
  using Unaligned [[gnu::may_alias, gnu::aligned(1)]] = uintptr_t;
  size_t i = 0;
  for (; i + sizeof(Unaligned) <= size; i += sizeof(Unaligned)) {
    *reinterpret_cast<Unaligned*>(to + i) = *reinterpret_cast<const volatile Unaligned*>(from + i);
  }
  for (; i < size; ++i) to[i] = *reinterpret_cast<const volatile std::byte*>(from + i);
}

}  // namespace

bool CopyFromMemory(uintptr_t from, std::span<std::byte> to) {
  // A seccomp filter may kill the process for this call, and cannot be asked beforehand.
  if (prctl(PR_GET_SECCOMP) == 0) {
    const iovec local{to.data(), to.size()};
    const iovec remote{reinterpret_cast<void*>(from), to.size()};
    const long copied = syscall(SYS_process_vm_readv, gettid(), &local, 1UL, &remote, 1UL, 0UL);
    if (copied >= 0 || errno == EFAULT) return copied == static_cast<long>(to.size());
  }
  // This way a page could still vanish in the instant between its check and its copy.
  while (!to.empty()) {
    if (!IsPageReadable(from)) return false;
    const size_t size = std::min<size_t>(to.size(), kProbedPageSize - from % kProbedPageSize);
    CopyUnchecked(from, to.data(), size);
    from += size;
    to = to.subspan(size);
  }
  return true;
}

}  // namespace tickvm::platform
