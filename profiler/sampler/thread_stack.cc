#include "profiler/sampler/thread_stack.h"

#include <pthread.h>

// Where the main thread's first frame begins. The name is glibc's.
extern "C" void* __libc_stack_end;  // NOLINT

namespace tickvm {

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

}  // namespace tickvm
