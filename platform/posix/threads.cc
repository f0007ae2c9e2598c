#include "platform/threads.h"

#include <system_error>
#include <utility>

#include "absl/base/config.h"
#include "absl/strings/str_cat.h"
#include "platform/signals.h"

// ThreadSanitizer defines these in a host that uses it.
extern "C" {
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
}

namespace tickvm::platform {
namespace {

// If only the host was built with ThreadSanitizer, that sees our thread free memory, but not the
// atomic operations that make it safe to. It would report races that are none.
void RunUnseenByHostSanitizer(const std::function<void()>& body) {
#ifndef ABSL_HAVE_THREAD_SANITIZER
  if (AnnotateIgnoreWritesBegin != nullptr) {
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    body();
    return AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  }
#endif
  body();
}

}  // namespace

absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body) {
  const SignalsBlocked inherited_mask;
  try {
    return std::thread([name, body = std::move(body)] {
      NameThisThread(name);
      RunUnseenByHostSanitizer(body);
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
