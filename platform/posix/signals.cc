#include "platform/signals.h"

#include <pthread.h>

namespace tickvm::platform {

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous_);
}

SignalsBlocked::SignalsBlocked(int only) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, only);
  pthread_sigmask(SIG_BLOCK, &one, &previous_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

}  // namespace tickvm::platform
