#include "platform/threads.h"

#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/signals.h"

namespace tickvm::platform {

absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body) {
  const SignalsBlocked inherited_mask;
  try {
    return std::thread([name, body = std::move(body)] {
      NameThisThread(name);
      body();
    });
  } catch (const std::system_error& error) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot start the profiler's thread: ", error.what()));
  }
}

clockid_t CpuClockOf(pthread_t thread) {
  clockid_t clock{};
  pthread_getcpuclockid(thread, &clock);
  return clock;
}

}  // namespace tickvm::platform
