#include "profiler/sampler/sampler_thread.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/threads.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/gate.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

constexpr Nanoseconds kLongSleep = std::chrono::hours(24);

// Has the scheduler wake this thread on time, even when every core is busy. It needs no privilege.
void AskToBePunctual() {
  prctl(PR_SET_TIMERSLACK, 1);  // By default a sleep may run 50 microseconds over.
  // The kernel's sched_attr. From Linux 6.12, a thread with a shorter slice preempts the others.
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_nanoseconds, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.slice_nanoseconds = 100'000;
  if (attributes.policy == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

bool NeedsSignals(const ThreadRecord& thread) {
  return thread.timers && !thread.channel->handler_side().has_task_clock;
}

// Nothing if the sampler thread has no work.
std::optional<Nanoseconds> IntervalOfRounds(const ThreadRegistry& registry) {
  if (!registry.plan()) return std::nullopt;
  const bool signals =
      std::ranges::any_of(registry.threads(), [](const auto& t) { return NeedsSignals(*t); });
  return signals ? registry.plan()->interval : registry.plan()->wall_interval;
}

// Returns the time before which no thread will need another round.
Nanoseconds SampleThreads(const ThreadRegistry& registry, Nanoseconds now) {
  const std::optional<Nanoseconds> wall_interval = registry.plan()->wall_interval;
  Nanoseconds needed = now + kLongSleep;
  for (const auto& thread : registry.threads()) {
    if (NeedsSignals(*thread)) {
      needed = now;
      SignalThroughGate(thread->state->gate, [&] {
        pthread_sigqueue(thread->handle, SIGPROF, {.sival_ptr = &signal_safe::handler_state});
      });
    }
    if (!wall_interval || thread->exited) continue;
    WaitWatch& watch = thread->wait_watch;
    if (now >= watch.NextLook(*wall_interval)) watch.Look(*thread, now);
    needed = std::min(needed, watch.NextLook(*wall_interval));
  }
  return needed;
}

}  // namespace

absl::StatusOr<std::unique_ptr<SamplerThread>> SamplerThread::Start() {
  auto sampler = std::make_unique<SamplerThread>();
  auto thread =
      platform::StartBackgroundThread("tickvm-sampler", [self = sampler.get()] { self->Run(); });
  if (!thread.ok()) return thread.status();
  sampler->thread_ = *std::move(thread);
  return sampler;
}

SamplerThread::~SamplerThread() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(profiler_locks.threads);
    stopping_ = true;
  }
  sem_post(&ThreadRegistry::Get().changed());
  thread_.join();
}

void SamplerThread::Run() {
  AskToBePunctual();
  ThreadRegistry& registry = ThreadRegistry::Get();
  Nanoseconds deadline = Nanoseconds::max();
  for (uint64_t round = 0;; ++round) {
    {
      const std::lock_guard lock(profiler_locks.threads);
      if (stopping_) return;
      const Nanoseconds now = signal_safe::ReadClock();
      if (const std::optional<Nanoseconds> interval = IntervalOfRounds(registry)) {
        const Nanoseconds period = signal_safe::JitteredPeriod(*interval, round);
        if (now >= deadline) {
          const Nanoseconds needed = SampleThreads(registry, now);
          // Deadlines are absolute, so lateness does not add up. A missed one is not made up for.
          deadline = std::max({deadline + period, now + period / 2, needed});
        } else {
          deadline = std::min(deadline, now + period);  // The plan or the threads have changed.
        }
      } else {
        deadline = now + kLongSleep;
      }
    }
    platform::AwaitPost(registry.changed(), deadline);
  }
}

}  // namespace tickvm
