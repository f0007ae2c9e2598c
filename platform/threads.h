// Threads: starting one of our own, and what the system knows about the calling one.

#pragma once

#include <semaphore.h>

#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Starts a thread that takes none of the program's signals. `name` must be a literal of at most 15
// characters.
absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body);

void NameThisThread(const char* name);
// "main" for the process's first thread.
std::string NameOfThisThread();
ThreadId IdOfThisThread();

// The bounds of the calling thread's stack. Empty if the system will not say.
AddressRange StackOfThisThread();

// Waits until `semaphore` is posted, and returns true, or until the monotonic clock reaches
// `deadline`. Any number of posts count as one.
bool AwaitPost(sem_t& semaphore, std::chrono::nanoseconds deadline);

}  // namespace tickvm::platform
