#include <pthread.h>

#include "platform/signals.h"
#include "platform/threads.h"

namespace tickvm::platform {

Address ReturnAddressOfThreadRoutines() {
  static const Address address = [] {
    const SignalsBlocked inherited_mask;
    pthread_t thread;
    void* result = nullptr;
    const auto routine = [](void*) { return __builtin_return_address(0); };
    if (pthread_create(&thread, nullptr, routine, nullptr) == 0) pthread_join(thread, &result);
    return AddressOf(result);
  }();
  return address;
}

}  // namespace tickvm::platform
