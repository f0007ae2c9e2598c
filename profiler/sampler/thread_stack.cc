#include "profiler/sampler/thread_stack.h"

#include <pthread.h>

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
  }
  return stack;
}

}  // namespace tickvm
