#include "profiler/events/locks.h"

#include <pthread.h>

namespace tickvm {

constinit ProfilerLocks profiler_locks;

namespace {

constexpr std::mutex* kLocksInOrder[] = {&profiler_locks.control,    &profiler_locks.profiles,
                                         &profiler_locks.backtraces, &profiler_locks.loader,
                                         &profiler_locks.threads,    &profiler_locks.code};

void TakeAllLocks() {
  for (std::mutex* lock : kLocksInOrder) lock->lock();
}

void ReleaseAllLocks() {
  for (std::mutex* lock : kLocksInOrder) lock->unlock();
}

[[maybe_unused]] const int locks_follow_forks =
    pthread_atfork(TakeAllLocks, ReleaseAllLocks, ReleaseAllLocks);

}  // namespace
}  // namespace tickvm
