#include "profiler/sampler/sampler_thread.h"

#include <signal.h>
#include <sys/prctl.h>

#include <algorithm>
#include <utility>

#include "profiler/sampler/background_thread.h"
#include "profiler/sampler/gate.h"
#include "profiler/sampler/locks.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

bool NeedsSignals(const ThreadRecord& thread) {
  return thread.timers && !thread.channel->handler_side().has_task_clock;
}

bool NeedsSamplerThread(const ThreadRegistry& registry) {
  return registry.plan() &&
         (registry.plan()->wall_clock ||
          std::ranges::any_of(registry.threads(), [](const auto& t) { return NeedsSignals(*t); }));
}

void SampleThreads(const ThreadRegistry& registry, Nanoseconds now) {
  for (const auto& thread : registry.threads()) {
    if (NeedsSignals(*thread)) {
      SignalThroughGate(thread->state->gate, [&] {
        pthread_sigqueue(thread->handle, SIGPROF, {.sival_ptr = &signal_safe::handler_state});
      });
    }
    if (registry.plan()->wall_clock && !thread->exited) {
      thread->wait_watch.Look(*thread, now, registry.plan()->interval);
    }
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<SamplerThread>> SamplerThread::Start() {
  auto sampler = std::make_unique<SamplerThread>();
  auto thread = StartBackgroundThread("tickvm-sampler", [self = sampler.get()] { self->Run(); });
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
  constexpr Nanoseconds kLongSleep = std::chrono::hours(24);
  prctl(PR_SET_TIMERSLACK, 1);  // By default a sleep may run 50 microseconds over.
  ThreadRegistry& registry = ThreadRegistry::Get();
  Nanoseconds deadline = Nanoseconds::max();
  for (uint64_t round = 0;; ++round) {
    {
      const std::lock_guard lock(profiler_locks.threads);
      if (stopping_) return;
      const Nanoseconds now = signal_safe::ReadClock();
      if (NeedsSamplerThread(registry)) {
        const Nanoseconds period = signal_safe::JitteredPeriod(registry.plan()->interval, round);
        if (now >= deadline) {
          SampleThreads(registry, now);
          // Deadlines are absolute, so lateness does not add up. A missed one is not made up for.
          deadline = std::max(deadline + period, now + period / 2);
        }
        deadline = std::min(deadline, now + 2 * period);
      } else {
        deadline = now + kLongSleep;
      }
    }
    AwaitPost(registry.changed(), deadline);
  }
}

}  // namespace tickvm
