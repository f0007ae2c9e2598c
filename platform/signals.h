// Signal masks.

#pragma once

#include <signal.h>

namespace tickvm::platform {

// Holds back the calling thread's signals.
class SignalsBlocked {
 public:
  SignalsBlocked();
  explicit SignalsBlocked(int only);
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

 private:
  sigset_t previous_;
};

}  // namespace tickvm::platform
