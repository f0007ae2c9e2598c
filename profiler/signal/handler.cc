#include "profiler/signal/handler.h"

#include <algorithm>
#include <cerrno>

#include "profiler/signal/guest_threads.h"
#include "profiler/signal/interpreter_link.h"

namespace tickvm::signal_safe {

constinit thread_local std::atomic<SampledThread*> this_sampled_thread = nullptr;
constinit thread_local InterpreterLink this_interpreter;
constinit HandlerState handler_state;

namespace {

using std::chrono::nanoseconds;

// After a walk this long the thread runs undisturbed for several times its CPU cost, so that
// no depth and interval can starve it. The next tick stands for those left out.
constexpr size_t kLongWalkWords = 2048;
constexpr int kRestFactor = 8;

// A new period costs a system call, a write to the timer hardware, and the time since the tick.
constexpr int64_t kLeastTicksPerTuning = 16;
constexpr nanoseconds kLeastTimePerTuning = std::chrono::milliseconds(4);

// A source that gives no tick for two periods and this much CPU time needs the CPU timer's help.
constexpr nanoseconds kLongestSilence = std::chrono::milliseconds(4);

struct TickCause {
  SignalSource source;
  TickKind kind;
  nanoseconds period;
  bool from_exit_frame = false;
};

// A library must be seen before it is unloaded again, so a tick in a new one cannot wait for
// its batch.
bool IsInNewLibrary(SampledThread& thread, Address pc) {
  const Address key = platform::KeyOfImageAt(pc);
  auto& seen = thread.libraries_seen;
  if (key == 0 || std::find(seen.begin(), seen.end(), key) != seen.end()) return false;
  seen[thread.next_library++ % seen.size()] = key;
  return true;
}

// Returns false if the thread has no interpreter.
bool AskInterpreterForStack() {
  const auto request_stack = this_interpreter.request_stack.load();
  if (!request_stack) return false;
  this_interpreter.is_stack_wanted.store(true);
  request_stack();
  return true;
}

void TakeTick(SampledThread& thread, const Registers& registers, const TickCause& cause) {
  const nanoseconds now = ReadClock();
  if (now < thread.rest_until && cause.kind == TickKind::kPeriodic) return;

  thread.time_of_last_tick = now;
  const nanoseconds cpu_time = thread.cpu_time_of_last_tick = ReadClock(CLOCK_THREAD_CPUTIME_ID);
  // An interpreter's frames are placed by the C++ frames, whether or not those are to be shown.
  const bool asked_interpreter = AskInterpreterForStack();
  const NativeFrames native_frames =
      std::max(handler_state.native_frames.load(),
               asked_interpreter ? NativeFrames::kHost : NativeFrames::kNone);
  const WalkRequest request{&internal::this_thread, thread.stack, native_frames,
                            cause.from_exit_frame};
  const WalkResult walk = WalkStack(request, registers, thread.ticks.scratch());
  const bool filling_up = thread.ticks.Commit({.events_before = handler_state.event_count.load(),
                                               .time = now,
                                               .cpu_time = cpu_time,
                                               .period = cause.period,
                                               .vm = walk.vm,
                                               .source = cause.source,
                                               .kind = cause.kind,
                                               .state = walk.state,
                                               .asked_interpreter = asked_interpreter},
                                              walk.size);
  if (filling_up || (walk.state == VmState::kExternal && IsInNewLibrary(thread, registers.pc))) {
    sem_post(&handler_state.wake_processor);
  }
  WakeProcessorIfIdle();
  if (walk.size >= kLongWalkWords) {
    thread.rest_until = now + kRestFactor * (ReadClock(CLOCK_THREAD_CPUTIME_ID) - cpu_time);
  }
}

template <typename SetPeriod>
void Retune(SampledThread& thread, SignalSource source, SetPeriod set_period) {
  thread.retuning.store(true);
  if (thread.may_retune.load() && thread.source.load() == source) set_period();
  thread.retuning.store(false);
}

void OnTaskClock(SampledThread& thread, const Registers& registers) {
  const nanoseconds period = thread.period.load();
  const int64_t ticks_per_tuning = std::max(kLeastTicksPerTuning, kLeastTimePerTuning / period);
  // Changing the period restarts it, so the moment just after a tick is the one that loses nothing.
  if (++thread.periodic_signals % ticks_per_tuning == 0) {
    Retune(thread, SignalSource::kTaskClock, [&] {
      platform::SetTaskClockPeriod(thread.task_clock_fd.load(),
                                   JitteredPeriod(period, thread.periodic_signals));
    });
  }
  TakeTick(thread, registers, {SignalSource::kTaskClock, TickKind::kPeriodic, period});
}

// The CPU time that a signal of the CPU timer stands for. It comes late after a long system call,
// which is where that time went. It also comes late to a thread that had it blocked, and that could
// have been anywhere. Only the second has spent the time outside the kernel.
nanoseconds TimeCoveredByCpuTimer(SampledThread& thread, int overruns) {
  const nanoseconds period = thread.cpu_timer_period.load();
  const nanoseconds late = period * overruns;
  const nanoseconds now = ReadClock();
  if (late < kMaxLateness && now - thread.user_time_read_at < kMaxLateness / 2)
    return period + late;
  const nanoseconds user_time_before = thread.user_time;
  thread.user_time = platform::UserTimeOfThisThread();
  thread.user_time_read_at = now;
  const bool was_blocked = late >= kMaxLateness && thread.user_time - user_time_before > late / 2;
  return was_blocked ? period : period + late;
}

// Whether the source cannot have sampled the moment at which the CPU timer fired.
bool IsInBlindSpot(SignalSource source, const Registers& registers) {
  return source == SignalSource::kTaskClock ? registers.AtReturnFromKernel()
                                            : internal::this_thread.gate == internal::Gate::kClosed;
}

// A run of page faults keeps the task clock away, and a busy machine the sampler thread.
bool IsSourceSilent(const SampledThread& thread) {
  const nanoseconds limit = 2 * thread.period.load() + kLongestSilence;
  return ReadClock() - thread.time_of_last_tick > limit &&
         ReadClock(CLOCK_THREAD_CPUTIME_ID) - thread.cpu_time_of_last_tick > limit;
}

void OnCpuTimer(SampledThread& thread, const Registers& registers, int overruns) {
  const nanoseconds covered = TimeCoveredByCpuTimer(thread, overruns);
  const SignalSource source = thread.source.load();
  if (source == SignalSource::kCpuTimer) {
    // Expiries are rounded up to the kernel's tick, so only a wide jitter varies them.
    const nanoseconds period = thread.period.load();
    const nanoseconds jitter = JitteredPeriod(period, ++thread.periodic_signals) - period;
    const nanoseconds next =
        std::max(period + 3 * jitter - platform::KernelTickPeriod() / 2, period / 2);
    Retune(thread, source, [&] {
      platform::SetCpuTimerPeriod(thread.cpu_timer.load(), next);
      thread.cpu_timer_period.store(next);
    });
    TakeTick(thread, registers, {source, TickKind::kPeriodic, std::max(covered, period)});
  } else if (IsInBlindSpot(source, registers)) {
    TakeTick(thread, registers, {SignalSource::kCpuTimer, TickKind::kBlindSpot, covered});
  } else if (IsSourceSilent(thread)) {
    thread.source_was_silent.store(true);
    ResumeRounds(thread);  // They may have been paused just as the thread left the host's code.
    TakeTick(thread, registers, {SignalSource::kCpuTimer, TickKind::kPeriodic, covered});
  }
}

}  // namespace

bool HandleTickSignal(const siginfo_t& info, ucontext_t& context) noexcept {
  using Kind = platform::SignalOrigin::Kind;
  const platform::SignalOrigin origin = platform::OriginOfSignal(info, &handler_state);
  const bool is_tagged = origin.kind == Kind::kTaggedTimer || origin.kind == Kind::kTaggedSender;
  SampledThread* thread = this_sampled_thread.load();
  if (!thread) thread = FindThisGuest();
  if (!thread) return is_tagged;
  const bool is_task_clock =
      origin.kind == Kind::kDescriptor && origin.descriptor == thread->task_clock_fd.load();
  // Whatever arrives clears this, since a signal that was pending already absorbs the awaited one.
  const bool is_awaited = thread->signal_on_its_way.exchange(false);
  if (!is_tagged && !is_task_clock && !is_awaited) return false;

  const int saved_errno = errno;
  const Registers registers = Registers::FromContext(context);
  if (is_task_clock) {
    OnTaskClock(*thread, registers);
  } else if (origin.kind == Kind::kTaggedTimer) {
    OnCpuTimer(*thread, registers, origin.overruns);
  } else if (is_tagged) {
    ++thread->periodic_signals;
    TakeTick(*thread, registers,
             {SignalSource::kSamplerThread, TickKind::kPeriodic, thread->round_length.load()});
  } else {
    TakeTick(*thread, registers,
             {SignalSource::kPosixThread, TickKind::kPeriodic, thread->period.load()});
  }
  if (thread->offer_signal_stack.load() && thread->offer_signal_stack.exchange(false)) {
    platform::OfferSignalStack(context, thread->signal_stack);
  }
  errno = saved_errno;
  return true;
}

void SettleHostTime(SampledThread& thread) noexcept {
  const nanoseconds owed = thread.host_time_owed.exchange({});
  if (owed < std::chrono::microseconds(1)) return;
  const int saved_errno = errno;
  sigset_t all, mask;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &mask);
  // A thread that blocks the signal has no other ticks, so this one would stand for all its time.
  if (!sigismember(&mask, kTickSignal)) {
    // The C++ frames that are here now are not those that used the time.
    TakeTick(thread, Registers::Here(),
             {SignalSource::kPosixThread, TickKind::kBlindSpot, owed, /*from_exit_frame=*/true});
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  errno = saved_errno;
}

void ResumeRounds(SampledThread& thread) noexcept {
  if (thread.rounds_are_paused.exchange(false)) sem_post(&handler_state.wake_sampler);
}

void WakeProcessorIfIdle() noexcept {
  std::atomic<bool>& is_idle = handler_state.processor_is_idle;
  if (is_idle.load() && is_idle.exchange(false)) sem_post(&handler_state.wake_processor);
}

nanoseconds JitteredPeriod(nanoseconds period, uint64_t seed) noexcept {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  seed *= kGoldenRatio;
  const auto byte = static_cast<int64_t>((seed ^ seed >> 32) * kGoldenRatio >> 56);
  return period + period / 2048 * (2 * byte - 255);
}

}  // namespace tickvm::signal_safe
