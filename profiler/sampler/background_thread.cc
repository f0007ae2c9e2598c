#include "profiler/sampler/background_thread.h"

#include <pthread.h>
#include <signal.h>

#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "profiler/sampler/signal_handlers.h"

namespace tickvm {

absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body) {
  const SignalsBlocked inherited_mask;
  try {
    return std::thread([name, body = std::move(body)] {
      pthread_setname_np(pthread_self(), name);
      body();
    });
  } catch (const std::system_error& error) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot start the profiler's thread: ", error.what()));
  }
}

bool AwaitPost(sem_t& semaphore, Nanoseconds deadline) {
  const timespec until = absl::ToTimespec(absl::FromChrono(deadline));
  if (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until) != 0) return false;
  while (sem_trywait(&semaphore) == 0) {
  }
  return true;
}

}  // namespace tickvm
