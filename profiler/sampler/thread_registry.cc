#include "profiler/sampler/thread_registry.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "platform/other_threads.h"
#include "platform/threads.h"
#include "profiler/events/locks.h"

namespace tickvm {
namespace {

void IdentifyAsThisThread(ThreadRecord& record) {
  record.id = platform::IdOfThisThread();
  record.handle = pthread_self();
  record.cpu_clock = platform::CpuClockOf(record.handle);
}

void PostCpuReading(ThreadRecord& thread, CpuReading::Occasion occasion) {
  if (thread.exited || thread.armed_at == Nanoseconds::zero()) return;
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Post(
      CpuReading{&thread, occasion, platform::ReadClock(), platform::ReadClock(thread.cpu_clock)});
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
    record->fibers = &signal_safe::this_fiber_stacks;

    ThreadRegistry& registry = Get();
    const std::lock_guard lock(profiler_locks.threads);
    const auto as_guest = std::ranges::find_if(registry.threads_, [&](const auto& thread) {
      return thread->guest && !thread->exited && thread->id == record->id;
    });
    if (as_guest != registry.threads_.end()) registry.DismissGuest(**as_guest);
    this_record_ = registry.threads_.emplace_back(std::move(record)).get();
    if (!registry.plan_) return;
    registry.Arm(*this_record_);
    sem_post(&changed());
  }

  ~Registration() {
    const std::lock_guard lock(profiler_locks.threads);
    ThreadRecord& record = *std::exchange(this_record_, nullptr);
    record.source.reset();
    signal_safe::this_sampled_thread = nullptr;
    record.signal_stack.reset();
    PostCpuReading(record, CpuReading::Occasion::kLast);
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

bool ThreadRegistry::PrepareChannel(ThreadRecord& thread) {
  if (!thread.channel) thread.channel = TickChannel::Create(thread.stack);
  return thread.channel != nullptr;
}

// Only a thread can set its own stack for signals. Any other thread does so at its next tick.
void ThreadRegistry::GiveSignalStack(ThreadRecord& thread) {
  if (thread.signal_stack) return;
  thread.signal_stack = platform::SignalStack::Create();
  if (!thread.signal_stack) return;
  signal_safe::SampledThread& handler_side = thread.channel->handler_side();
  handler_side.signal_stack = thread.signal_stack->range();
  *thread.sampled_thread = &handler_side;
  if (pthread_equal(thread.handle, pthread_self())) return thread.signal_stack->OfferToThisThread();
  handler_side.offer_signal_stack = true;
}

void ThreadRegistry::SetPlan(std::optional<SamplingPlan> plan) {
  const bool was_wall_clock = plan_ && plan_->wall_interval;
  plan_ = plan;
  for (const auto& thread : threads_) {
    if (!was_wall_clock) thread->wait_watch = WaitWatch(signal_safe::ReadClock());
    if (thread->guest) {
      ArmGuest(*thread);
    } else if (plan_ && !thread->exited) {
      Arm(*thread);
    } else {
      thread->source.reset();
    }
  }
  sem_post(&changed());
}

void ThreadRegistry::AllowTaskClocks() {
  task_clocks_allowed_ = true;
  SetPlan(plan_);
}

void ThreadRegistry::ReviewSource(ThreadRecord& thread) {
  if (!thread.source) return;
  if (!thread.source->IsBroken() && thread.request.wanted == SourceWantedFor(thread)) return;
  thread.source.reset();
  Arm(thread);
  sem_post(&changed());
}

void ThreadRegistry::PostCpuReadings(CpuReading::Occasion occasion) {
  for (const auto& thread : threads_) PostCpuReading(*thread, occasion);
}

void ThreadRegistry::LookForGuests() {
  if (!plan_ || !plan_->all_threads) return;
  const std::vector<ThreadId> listed = platform::ListThreads();
  absl::flat_hash_set<ThreadId> strangers(listed.begin(), listed.end());
  std::vector<ThreadRecord*> gone;
  for (const auto& thread : threads_) {
    // The list can miss a thread, but the clock of one that lives always answers.
    const bool is_listed = strangers.erase(thread->id) != 0;
    if (!thread->guest || thread->exited) continue;
    if (!is_listed && platform::ReadClock(thread->cpu_clock) == Nanoseconds::zero()) {
      gone.push_back(thread.get());
    } else if (!thread->source) {
      ArmGuest(*thread);
    }
  }
  for (ThreadRecord* const thread : gone) DismissGuest(*thread);
  for (const ThreadId id : strangers) {
    std::unique_ptr<Guest> guest = Guest::Invite(id);
    if (!guest) break;
    ThreadRecord& thread = *threads_.emplace_back(std::make_unique<ThreadRecord>());
    thread.id = id;
    thread.cpu_clock = platform::CpuClockOfThread(id);
    thread.state = &guest->state();
    thread.sampled_thread = &guest->sampled_thread();
    thread.guest = std::move(guest);
    ArmGuest(thread);
  }
}

void ThreadRegistry::ArmGuest(ThreadRecord& thread) {
  if (thread.exited || !plan_ || !plan_->all_threads) {
    thread.guest->StopAsking();
    return thread.source.reset();
  }
  if (!thread.channel) {
    const std::optional<AddressRange> stack = thread.guest->AskForStack();
    if (!stack) return;
    thread.stack = *stack;
  }
  thread.name = platform::NameOfThread(thread.id);
  Arm(thread);
}

// The thread has exited, or is the calling one, so its handler is not running.
void ThreadRegistry::DismissGuest(ThreadRecord& thread) {
  thread.source.reset();
  thread.guest->Leave();
  thread.exited = true;
  if (thread.armed_at == Nanoseconds::zero()) Forget(thread);
}

void ThreadRegistry::Forget(const ThreadRecord& exited) {
  std::erase_if(threads_, [&](const auto& thread) { return thread.get() == &exited; });
}

void ThreadRegistry::Reset() {
  task_clocks_allowed_ = false;
  std::erase_if(threads_, [](const auto& thread) { return thread->exited; });
  for (const auto& thread : threads_) {
    thread->armed_at = {};
    thread->suits_cpu_timer = false;
  }
}

void ThreadRegistry::ResetInForkedChild() {
  for (const auto& thread : threads_) {
    // Another thread's handler may have been running, and will never finish here.
    if (thread->channel) thread->channel->handler_side().retuning = false;
    thread->source.reset();
    // The processing thread may have been in the middle of reading it.
    [[maybe_unused]] const TickChannel* const abandoned = thread->channel.release();
    thread->exited = thread.get() != this_record_;
  }
  signal_safe::this_sampled_thread = nullptr;
  plan_.reset();
  Reset();
  if (!this_record_) return;
  IdentifyAsThisThread(*this_record_);
  this_record_->signal_stack.reset();
}

void ThreadRegistry::Arm(ThreadRecord& thread) {
  // Even without ticks, its markers and waits may be on their way.
  if (thread.armed_at == Nanoseconds::zero()) {
    thread.armed_at = signal_safe::ReadClock();
    thread.cpu_time_when_armed = signal_safe::ReadClock(thread.cpu_clock);
    thread.wait_watch = WaitWatch(thread.armed_at);
    if (thread.channel) thread.channel->handler_side().ticks.ForgetDrop();
  }
  if (!PrepareChannel(thread)) return;
  signal_safe::SampledThread& handler_side = thread.channel->handler_side();
  *thread.sampled_thread = &handler_side;
  if (plan_->signal_stacks && !thread.guest) GiveSignalStack(thread);

  const ThreadRecord::SourceRequest request{SourceWantedFor(thread), plan_->interval};
  if (thread.source && thread.request == request) return;
  thread.source.reset();
  thread.request = request;
  thread.source = TickSource::Open(
      request.wanted,
      {thread.id, thread.handle, thread.cpu_clock, thread.state->gate, handler_side},
      request.interval);
}

SignalSource ThreadRegistry::SourceWantedFor(const ThreadRecord& thread) const {
  if (plan_->PrefersCpuTimer() && thread.suits_cpu_timer) return SignalSource::kCpuTimer;
  if (!plan_->WantsTaskClocks()) return plan_->source;
  return task_clocks_allowed_ ? SignalSource::kTaskClock : SignalSource::kSamplerThread;
}

}  // namespace tickvm
