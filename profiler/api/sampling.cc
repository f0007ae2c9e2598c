#include "profiler/api/sampling.h"

#include <pthread.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/signal_handlers.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

signal_safe::NativeFrames NativeFramesNeeded(const ProfileOptions& options) {
  using signal_safe::NativeFrames;
  if (options.vm_frames || !options.log_path.empty()) return NativeFrames::kAll;
  return options.outer_frames ? NativeFrames::kHost : NativeFrames::kHostCalls;
}

bool IsSameOutput(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return false;
  std::error_code ignored;
  const auto resolve = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return resolve(a) == resolve(b) && !std::filesystem::is_character_file(a, ignored);
}

}  // namespace

Sampling& Sampling::Get() {
  static Sampling* const sampling = [] {
    pthread_atfork(nullptr, nullptr, [] { Get().AbandonInForkedChild(); });
    sem_init(&signal_safe::handler_state.wake_processor, 0, 0);
    return new Sampling;
  }();
  return *sampling;
}

absl::Status Sampling::Add(std::shared_ptr<Session> session) {
  const std::string& path = session->options().output_path;
  for (const auto& other : sessions_) {
    if (IsSameOutput(path, other->options().output_path)) {
      return absl::AlreadyExistsError(absl::StrCat("another profile will be saved to ", path));
    }
    if (IsSameOutput(path, other->options().log_path)) {
      return absl::AlreadyExistsError(absl::StrCat("a tick log is being written to ", path));
    }
  }
  if (sessions_.empty()) {
    auto sampler_thread = SamplerThread::Start();
    if (!sampler_thread.ok()) return sampler_thread.status();
    auto processor = TickProcessor::Start();
    if (!processor.ok()) return processor.status();
    sampler_thread_ = *std::move(sampler_thread);
    processor_ = *std::move(processor);
    SetProfilingHandler(true);
  }
  processor_->Add(*session);
  if (session->options().save_on_fatal_signal) {
    EnsureAlternateSignalStack();
    SetFatalSignalHandlers(true);
  }
  sessions_.push_back(std::move(session));
  ApplyPlan();
  return absl::OkStatus();
}

Session::Outcome Sampling::Remove(Session& session) {
  std::erase_if(sessions_, [&](const auto& running) { return running.get() == &session; });
  ApplyPlan();
  Session::Outcome outcome = processor_->Remove(session);
  if (std::ranges::none_of(sessions_,
                           [](const auto& s) { return s->options().save_on_fatal_signal; })) {
    SetFatalSignalHandlers(false);
  }
  if (sessions_.empty()) Shutdown();
  return outcome;
}

void Sampling::ApplyPlan() {
  std::optional<SamplingPlan> plan;
  auto native_frames = signal_safe::NativeFrames::kNone;
  for (const auto& session : sessions_) {
    const ProfileOptions& options = session->options();
    if (!plan) plan = {options.interval, /*task_clock=*/true};
    plan->interval = std::min(plan->interval, options.interval);
    plan->task_clock &= options.source == SignalSource::kTaskClock;
    if (options.clock == SampleClock::kWall) {
      plan->wall_interval =
          std::min(plan->wall_interval.value_or(options.interval), options.interval);
    }
    native_frames = std::max(native_frames, NativeFramesNeeded(options));
  }
  // More frames are copied before the first tick that needs them, and fewer only after the last.
  std::atomic<signal_safe::NativeFrames>& copied = signal_safe::handler_state.native_frames;
  copied = std::max(copied.load(), native_frames);
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().SetPlan(plan);
  copied = native_frames;
}

void Sampling::Shutdown() {
  sampler_thread_.reset();
  processor_.reset();
  SetProfilingHandler(false);
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().Reset();
}

void Sampling::AbandonInForkedChild() {
  if (sessions_.empty()) return;
  abandoned_ = std::make_unique<Sampling>(std::move(*this));
  signal_safe::handler_state.native_frames = signal_safe::NativeFrames::kNone;
  EventQueue::Get().Close();
  SetProfilingHandler(false);
  SetFatalSignalHandlers(false);
}

}  // namespace tickvm
