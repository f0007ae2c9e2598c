// Threads: starting one of our own, and what the system knows about the calling one.

#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "platform/signal_safe.h"
#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Starts a thread that takes none of the program's signals. `name` must be a literal of at most 15
// characters.
absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body);

void NameThisThread(const char* name);
// "main" for the process's first thread.
std::string NameOfThisThread();
clockid_t CpuClockOf(pthread_t thread);

// Has the scheduler wake the calling thread on time, as far as that needs no privilege.
void AskToBePunctual();

struct ThreadActivity {
  enum class Kind : uint8_t { kUnknown, kRunning, kBlocked };

  Kind kind = Kind::kUnknown;
  // Where a blocked thread entered the kernel.
  Address pc = 0;
  Address sp = 0;
};

// Does not wake `thread`, which belongs to this process.
ThreadActivity ActivityOf(ThreadId thread);

// The bounds of the calling thread's stack. Empty if the system will not say.
AddressRange StackOfThisThread();
// Any thread may ask.
AddressRange StackOfMainThread();

// Waits until `semaphore` is posted, and returns true, or until the monotonic clock reaches
// `deadline`. Any number of posts count as one.
bool AwaitPost(sem_t& semaphore, std::chrono::nanoseconds deadline);

// Where in the C library every thread's start routine returns to. The first call starts a thread to
// find out. Zero if it could not.
Address ReturnAddressOfThreadRoutines();

}  // namespace tickvm::platform
