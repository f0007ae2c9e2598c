#include "profiler/sampler/thread_registry.h"

#include <unistd.h>

#include <utility>

#include "platform/threads.h"
#include "profiler/events/locks.h"

namespace tickvm {
namespace {

void IdentifyAsThisThread(ThreadRecord& record) {
  record.id = platform::IdOfThisThread();
  record.handle = pthread_self();
  pthread_getcpuclockid(record.handle, &record.cpu_clock);
}

}  // namespace

constinit thread_local ThreadRecord* ThreadRegistry::this_record_ = nullptr;

// Lives from a thread's first use of the profiler until it exits.
class ThreadRegistry::Registration {
 public:
  Registration() {
    auto record = std::make_unique<ThreadRecord>();
    IdentifyAsThisThread(*record);
    record->stack = platform::StackOfThisThread();
    record->name = platform::NameOfThisThread();
    record->state = &internal::this_thread;
    record->sampled_thread = &signal_safe::this_sampled_thread;

    ThreadRegistry& registry = Get();
    const std::lock_guard lock(profiler_locks.threads);
    this_record_ = registry.threads_.emplace_back(std::move(record)).get();
    if (!registry.plan_) return;
    registry.Arm(*this_record_);
    sem_post(&registry.changed_);
  }

  ~Registration() {
    const std::lock_guard lock(profiler_locks.threads);
    ThreadRecord& record = *std::exchange(this_record_, nullptr);
    record.timers.reset();
    signal_safe::this_sampled_thread = nullptr;
    record.exited = true;
    if (record.armed_at == Nanoseconds::zero()) Get().Forget(record);
  }
};

ThreadRegistry& ThreadRegistry::Get() {
  static ThreadRegistry* const registry = [] {
    pthread_atfork(nullptr, nullptr, [] { Get().ResetInForkedChild(); });
    return new ThreadRegistry;
  }();
  return *registry;
}

ThreadRecord* ThreadRegistry::RegisterThisThread() {
  static constinit thread_local bool registered = false;
  if (!std::exchange(registered, true)) {
    static thread_local const Registration registration;
  }
  return this_record_;
}

void ThreadRegistry::SetPlan(std::optional<SamplingPlan> plan) {
  const bool was_wall_clock = plan_ && plan_->wall_interval;
  plan_ = plan;
  for (const auto& thread : threads_) {
    if (!was_wall_clock) thread->wait_watch = WaitWatch(signal_safe::ReadClock());
    if (plan_ && !thread->exited) {
      Arm(*thread);
    } else {
      thread->timers.reset();
    }
  }
  sem_post(&changed_);
}

void ThreadRegistry::AllowTaskClocks() {
  task_clocks_allowed_ = true;
  SetPlan(plan_);
}

void ThreadRegistry::Forget(const ThreadRecord& exited) {
  std::erase_if(threads_, [&](const auto& thread) { return thread.get() == &exited; });
}

void ThreadRegistry::Reset() {
  task_clocks_allowed_ = false;
  std::erase_if(threads_, [](const auto& thread) { return thread->exited; });
  for (const auto& thread : threads_) thread->armed_at = {};
}

void ThreadRegistry::ResetInForkedChild() {
  for (const auto& thread : threads_) {
    if (thread->timers) thread->timers->Disown();
    thread->timers.reset();
    // The processing thread may have been in the middle of reading it.
    [[maybe_unused]] const TickChannel* const abandoned = thread->channel.release();
    thread->exited = thread.get() != this_record_;
  }
  signal_safe::this_sampled_thread = nullptr;
  plan_.reset();
  Reset();
  if (this_record_) IdentifyAsThisThread(*this_record_);
}

void ThreadRegistry::Arm(ThreadRecord& thread) {
  if (!thread.timers) {
    // Even without ticks, its markers and waits may be on their way.
    if (thread.armed_at == Nanoseconds::zero()) {
      thread.armed_at = signal_safe::ReadClock();
      thread.cpu_time_when_armed = signal_safe::ReadClock(thread.cpu_clock);
      thread.wait_watch = WaitWatch(thread.armed_at);
    }
    if (!thread.channel) thread.channel = TickChannel::Create(thread.stack);
    if (!thread.channel) return;
    *thread.sampled_thread = &thread.channel->handler_side();
    thread.timers.emplace(thread.channel->handler_side(), thread.id, thread.cpu_clock);
  }
  thread.timers->Configure(plan_->interval, plan_->task_clock && task_clocks_allowed_);
}

}  // namespace tickvm
