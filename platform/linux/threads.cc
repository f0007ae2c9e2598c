#include "platform/threads.h"

#include <pthread.h>
#include <unistd.h>

#include "absl/time/time.h"

// Where the main thread's first frame begins. The name is glibc's.
extern "C" void* __libc_stack_end;  // NOLINT

namespace tickvm::platform {

void NameThisThread(const char* name) { pthread_setname_np(pthread_self(), name); }

std::string NameOfThisThread() {
  if (gettid() == getpid()) return "main";
  char name[16] = {};
  pthread_getname_np(pthread_self(), name, sizeof name);
  return name;
}

ThreadId IdOfThisThread() { return gettid(); }

AddressRange StackOfThisThread() {
  static constinit thread_local AddressRange stack;
  pthread_attr_t attributes;
  if (stack.end == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* start = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    stack = {reinterpret_cast<Address>(start), reinterpret_cast<Address>(start) + size};
    // The arguments and the environment would otherwise be copied into every sample.
    const auto first_frame = reinterpret_cast<Address>(__libc_stack_end);
    if (stack.Contains(first_frame)) stack.end = first_frame;
  }
  return stack;
}

bool AwaitPost(sem_t& semaphore, std::chrono::nanoseconds deadline) {
  const timespec until = absl::ToTimespec(absl::FromChrono(deadline));
  if (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until) != 0) return false;
  while (sem_trywait(&semaphore) == 0) {
  }
  return true;
}

}  // namespace tickvm::platform
