#include "profiler/api/sampling.h"

#include <pthread.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "profiler/events/allocation_demand.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/signal_handlers.h"
#include "profiler/sampler/thread_registry.h"
#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

signal_safe::NativeFrames NativeFramesNeeded(const ProfileOptions& options) {
  using signal_safe::NativeFrames;
  if (options.vm_frames || !options.log_path.empty()) return NativeFrames::kAll;
  return options.outer_frames ? NativeFrames::kHost : NativeFrames::kHostCalls;
}

// Profiles share one source. A thread goes first, since it may have been asked for because the
// kernel's timers do harm, and the coarse CPU timer last.
SignalSource SharedSource(SignalSource a, SignalSource b) {
  for (const SignalSource source : {SignalSource::kPosixThread, SignalSource::kSamplerThread,
                                    SignalSource::kTaskClock, SignalSource::kAutomatic}) {
    if (a == source || b == source) return source;
  }
  return SignalSource::kCpuTimer;
}

signal_safe::NativeFrames NativeFramesNeeded(const HeapProfileOptions& options) {
  using signal_safe::NativeFrames;
  if (!options.native_frames) return NativeFrames::kNone;
  return options.outer_frames ? NativeFrames::kHost : NativeFrames::kHostCalls;
}

void PostLastCpuReadings() {
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().PostCpuReadings(CpuReading::Occasion::kLast);
}

}  // namespace

void EnsureSignalStack() {
  ThreadRecord* const thread = ThreadRegistry::ThisThread();
  if (thread == nullptr) return;
  const std::lock_guard lock(profiler_locks.threads);
  if (ThreadRegistry::PrepareChannel(*thread)) ThreadRegistry::GiveSignalStack(*thread);
}

Sampling& Sampling::Get() {
  static Sampling* const sampling = [] {
    pthread_atfork(nullptr, nullptr, [] { Get().AbandonInForkedChild(); });
    sem_init(&signal_safe::handler_state.wake_processor, 0, 0);
    return new Sampling;
  }();
  return *sampling;
}

absl::Status Sampling::Add(std::shared_ptr<Session> session) {
  if (ThreadRecord* const thread = ThreadRegistry::ThisThread()) {
    const std::lock_guard lock(profiler_locks.threads);
    if (!ThreadRegistry::PrepareChannel(*thread)) {
      return absl::ResourceExhaustedError("no address space is left for the profiler's buffer");
    }
  }
  if (sessions_.empty()) {
    std::unique_ptr<SamplerThread> sampler_thread = TICKVM_TRY(SamplerThread::Start());
    if (!processor_) processor_ = TICKVM_TRY(TickProcessor::Start());
    sampler_thread_ = std::move(sampler_thread);
  }
  processor_->Add(*session);
  sessions_.push_back(std::move(session));
  UpdateHandlers();
  ApplyPlan();
  WakeProcessor();
  return absl::OkStatus();
}

Session::Outcome Sampling::Remove(Session& session) {
  PostLastCpuReadings();
  std::erase_if(sessions_, [&](const auto& running) { return running.get() == &session; });
  ApplyPlan();
  Session::Outcome outcome = processor_->Remove(session);
  UpdateHandlers();
  EndIdleThreads();
  return outcome;
}

absl::Status Sampling::Add(std::shared_ptr<HeapSession> session) {
  if (!processor_) processor_ = TICKVM_TRY(TickProcessor::Start());
  processor_->Add(*session);
  heap_sessions_.push_back(std::move(session));
  UpdateHandlers();
  UpdateAllocationDemand();
  WakeProcessor();
  return absl::OkStatus();
}

absl::StatusOr<Profile> Sampling::Remove(HeapSession& session) {
  std::erase_if(heap_sessions_, [&](const auto& running) { return running.get() == &session; });
  UpdateAllocationDemand();
  absl::StatusOr<Profile> profile = processor_->Remove(session);
  UpdateHandlers();
  EndIdleThreads();
  return profile;
}

void Sampling::UpdateAllocationDemand() {
  uint64_t interval = 0;
  auto native_frames = signal_safe::NativeFrames::kNone;
  bool signal_stacks = false;
  for (const auto& session : heap_sessions_) {
    const HeapProfileOptions& options = session->options();
    if (interval == 0 || options.interval < interval) interval = options.interval;
    native_frames = std::max(native_frames, NativeFramesNeeded(options));
    signal_stacks |= options.save_on_fatal_signal;
  }
  if (signal_stacks) EnsureSignalStack();
  const std::lock_guard lock(profiler_locks.code);
  AllocationDemand::Get().Set(interval, native_frames, signal_stacks);
}

void Sampling::UpdateHandlers() {
  HandledSignals handled = HandledSignals::kNone;
  for (const auto& session : sessions_) {
    const bool saves = session->options().save_on_fatal_signal;
    handled = std::max(handled, saves ? HandledSignals::kTicksAndFatal : HandledSignals::kTicks);
  }
  for (const auto& session : heap_sessions_) {
    if (session->options().save_on_fatal_signal) handled = HandledSignals::kTicksAndFatal;
  }
  const std::lock_guard lock(profiler_locks.threads);
  SetHandledSignals(handled);
}

void Sampling::ApplyPlan() {
  std::optional<SamplingPlan> plan;
  auto native_frames = signal_safe::NativeFrames::kNone;
  for (const auto& session : sessions_) {
    const ProfileOptions& options = session->options();
    if (!plan) plan = {options.interval, options.source};
    plan->interval = std::min(plan->interval, options.interval);
    plan->source = SharedSource(plan->source, options.source);
    plan->all_threads |= options.all_threads;
    plan->signal_stacks |= options.save_on_fatal_signal;
    if (options.clock == SampleClock::kWall) {
      plan->wall_interval =
          std::min(plan->wall_interval.value_or(options.interval), options.interval);
    }
    native_frames = std::max(native_frames, NativeFramesNeeded(options));
  }
  EventQueue::Get().set_timing(plan.has_value());
  // More frames are copied before the first tick that needs them, and fewer only after the last.
  std::atomic<signal_safe::NativeFrames>& copied = signal_safe::handler_state.native_frames;
  copied = std::max(copied.load(), native_frames);
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().SetPlan(plan);
  copied = native_frames;
}

void Sampling::EndIdleThreads() {
  if (!sessions_.empty()) return;
  sampler_thread_.reset();
  if (!heap_sessions_.empty()) return;
  processor_.reset();
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().Reset();
}

void Sampling::AbandonInForkedChild() {
  if (!processor_) return;
  for (const auto& session : sessions_) session->AbandonInForkedChild();
  for (const auto& session : heap_sessions_) session->AbandonInForkedChild();
  AllocationDemand::Get().Set(0, signal_safe::NativeFrames::kNone, /*signal_stacks=*/false);
  abandoned_ = std::make_unique<Sampling>(std::move(*this));
  signal_safe::handler_state.native_frames = signal_safe::NativeFrames::kNone;
  EventQueue::Get().Close();
  SetHandledSignals(HandledSignals::kNone);
}

}  // namespace tickvm
