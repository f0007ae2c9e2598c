#include "platform/threads.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "platform/linux/seccomp.h"
#include "platform/memory.h"
#include "platform/signal_safe.h"

// Where the main thread's first frame begins. The name is glibc's.
extern "C" void* __libc_stack_end;  // NOLINT

namespace tickvm::platform {
namespace {

bool IsMainThread() { return gettid() == getpid(); }

// The C library needs /proc, and a free descriptor, to find the main thread's stack.
AddressRange MainStackFromItsLimit() {
  // The kernel leaves at least this much room under a stack that has no limit.
  constexpr rlim_t kMostBytes = rlim_t{128} << 20;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  // The limit counts from the page that ends with the program's name.
  const Address name = getauxval(AT_EXECFN);
  const Address name_end = name + std::strlen(reinterpret_cast<const char*>(name));
  const Address top = (name_end + sizeof(Address)) / PageSize() * PageSize() + PageSize();
  return {top - static_cast<Address>(std::min(limit.rlim_cur, kMostBytes)), top};
}

AddressRange FindStackOfThisThread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
    return IsMainThread() ? MainStackFromItsLimit() : AddressRange{};
  }
  void* start = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return {AddressOf(start), AddressOf(start) + size};
}

}  // namespace

void NameThisThread(const char* name) { pthread_setname_np(pthread_self(), name); }

std::string NameOfThisThread() {
  if (IsMainThread()) return "main";
  char name[16] = {};
  pthread_getname_np(pthread_self(), name, sizeof name);
  return name;
}

void AskToBePunctual() {
  prctl(PR_SET_TIMERSLACK, 1);  // By default a sleep may run 50 microseconds over.
  if (HasSystemCallFilter()) return;
  // The kernel's sched_attr. From Linux 6.12, a thread with a shorter slice preempts the others.
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_nanoseconds, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.slice_nanoseconds = 100'000;
  if (attributes.policy == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

ThreadActivity ActivityOf(ThreadId thread) {
  char text[256] = {};
  // Not through the C library. ThreadSanitizer watches that, and would take a number in the
  // caller's own table of descriptors for the program's.
  const std::string path = absl::StrCat("/proc/self/task/", thread, "/syscall");
  const long file = syscall(SYS_openat, AT_FDCWD, path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool readable = file >= 0 && syscall(SYS_read, file, text, sizeof text - 1) > 0;
  if (file >= 0) syscall(SYS_close, file);
  if (!readable) return {};

  // The line is "running", or ends with sp and pc.
  const std::string_view line = text;
  const size_t pc_field = line.rfind(' ');
  if (pc_field == std::string_view::npos) return {ThreadActivity::Kind::kRunning};
  const size_t sp_field = line.rfind(' ', pc_field - 1) + 1;
  return {.kind = ThreadActivity::Kind::kBlocked,
          .pc = std::strtoul(text + pc_field, nullptr, 16),
          .sp = std::strtoul(text + sp_field, nullptr, 16)};
}

AddressRange StackOfThisThread() {
  static constinit thread_local AddressRange stack;
  if (stack.end == 0) {
    stack = FindStackOfThisThread();
    // The arguments and the environment would otherwise be copied into every sample.
    const auto first_frame = AddressOf(__libc_stack_end);
    if (stack.Contains(first_frame)) stack.end = first_frame;
  }
  return stack;
}

AddressRange StackOfMainThread() {
  return {MainStackFromItsLimit().start, AddressOf(__libc_stack_end)};
}

bool AwaitPost(sem_t& semaphore, std::chrono::nanoseconds deadline) {
  const timespec until = ToTimespec(deadline);
  if (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until) != 0) return false;
  while (sem_trywait(&semaphore) == 0) {
  }
  return true;
}

}  // namespace tickvm::platform
