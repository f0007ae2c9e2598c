#include "profiler/sampler/sampler_thread.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/descriptors.h"
#include "platform/threads.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

constexpr Nanoseconds kLongSleep = std::chrono::hours(24);

bool NeedsRounds(const ThreadRecord& thread) {
  return thread.source && thread.source->NeedsRounds();
}

// Nothing if the sampler thread has no work.
std::optional<Nanoseconds> IntervalOfRounds(const ThreadRegistry& registry) {
  if (!registry.plan()) return std::nullopt;
  const bool signals =
      std::ranges::any_of(registry.threads(), [](const auto& t) { return NeedsRounds(*t); });
  return signals ? registry.plan()->interval : registry.plan()->wall_interval;
}

// Returns the time before which no thread will need another round.
Nanoseconds SampleThreads(const ThreadRegistry& registry, Nanoseconds now, Nanoseconds elapsed) {
  const std::optional<Nanoseconds> wall_interval = registry.plan()->wall_interval;
  Nanoseconds needed = now + kLongSleep;
  for (const auto& thread : registry.threads()) {
    if (NeedsRounds(*thread)) {
      needed = now;
      thread->source->OnRound(elapsed);
    }
    if (!wall_interval || thread->exited || thread->guest) continue;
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
  sem_post(&ThreadRegistry::changed());
  thread_.join();
}

void SamplerThread::Run() {
  platform::AskToBePunctual();
  platform::UseOwnDescriptorTable();  // On the wall clock it opens a file for each wait.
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
          const Nanoseconds needed = SampleThreads(registry, now, period + (now - deadline));
          // Deadlines are absolute, so lateness does not add up. A missed one is not made up for.
          deadline = std::max({deadline + period, now + period / 2, needed});
        } else {
          // There is new work. Its first round comes at a random point of the interval, as it would
          // had there been rounds all along, so that short stretches of script get their share.
          deadline = std::min(deadline, now + *interval / 2 + 4 * (period - *interval));
        }
      } else {
        deadline = now + kLongSleep;
      }
    }
    platform::AwaitPost(ThreadRegistry::changed(), deadline);
  }
}

}  // namespace tickvm
