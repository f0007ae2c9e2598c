// Threads of the profiler's own, which take none of the program's signals.

#pragma once

#include <semaphore.h>

#include <functional>
#include <thread>

#include "absl/status/statusor.h"
#include "profiler/stream.h"

namespace tickvm {

// `name` must be a literal of at most 15 characters.
absl::StatusOr<std::thread> StartBackgroundThread(const char* name, std::function<void()> body);

// Waits until `semaphore` is posted, and returns true, or until the monotonic clock reaches
// `deadline`. Any number of posts count as one.
bool AwaitPost(sem_t& semaphore, Nanoseconds deadline);

}  // namespace tickvm
