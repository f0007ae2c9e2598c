#include "profiler/signal/handler.h"

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>

namespace tickvm::signal_safe {

constinit thread_local std::atomic<SampledThread*> this_sampled_thread = nullptr;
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

// A library must be seen before it is unloaded again, so a tick in a new one cannot wait for
// its batch. _dl_find_object is async-signal-safe.
bool IsInNewLibrary(SampledThread& thread, Address pc) {
  dl_find_object found;
  if (_dl_find_object(reinterpret_cast<void*>(pc), &found) != 0) return false;
  const auto key = reinterpret_cast<Address>(found.dlfo_eh_frame);
  auto& seen = thread.libraries_seen;
  if (std::find(seen.begin(), seen.end(), key) != seen.end()) return false;
  seen[thread.next_library++ % seen.size()] = key;
  return true;
}

void TakeTick(SampledThread& thread, const Registers& registers, TickSource source,
              nanoseconds period) {
  const nanoseconds now = ReadClock();
  if (now < thread.rest_until && source == TickSource::kPeriodic) return;

  const nanoseconds cpu_time = ReadClock(CLOCK_THREAD_CPUTIME_ID);
  const WalkRequest request{&internal::this_thread, thread.stack,
                            handler_state.native_frames.load()};
  const WalkResult walk = WalkStack(request, registers, thread.ticks.scratch());
  const bool filling_up = thread.ticks.Commit({.events_before = handler_state.event_count.load(),
                                               .time = now,
                                               .cpu_time = cpu_time,
                                               .period = period,
                                               .vm = walk.vm,
                                               .source = source,
                                               .state = walk.state},
                                              walk.size);
  if (filling_up || (walk.state == VmState::kExternal && IsInNewLibrary(thread, registers.pc))) {
    sem_post(&handler_state.wake_processor);
  }
  if (walk.size >= kLongWalkWords) {
    thread.rest_until = now + kRestFactor * (ReadClock(CLOCK_THREAD_CPUTIME_ID) - cpu_time);
  }
}

void OnCpuTimer(SampledThread& thread, const Registers& registers, int overruns) {
  const bool in_blind_spot = thread.has_task_clock.load()
                                 ? registers.AtReturnFromKernel()
                                 : internal::this_thread.gate.load() == internal::Gate::kClosed;
  if (!in_blind_spot) return;
  TakeTick(thread, registers, TickSource::kBlindSpot,
           thread.cpu_timer_period.load() * (1 + overruns));
}

// Changing the period restarts it, so the moment just after a tick is the one that loses nothing.
void RetuneTaskClock(SampledThread& thread) {
  const nanoseconds nominal = thread.period.load();
  const int64_t ticks_per_tuning = std::max(kLeastTicksPerTuning, kLeastTimePerTuning / nominal);
  if (++thread.task_clock_ticks % ticks_per_tuning != 0) return;
  thread.retuning_task_clock.store(true);
  if (thread.has_task_clock.load()) {
    uint64_t period = JitteredPeriod(nominal, thread.task_clock_ticks).count();
    ioctl(thread.task_clock_fd.load(), PERF_EVENT_IOC_PERIOD, &period);
  }
  thread.retuning_task_clock.store(false);
}

}  // namespace

void HandleProfilingSignal(int signal, siginfo_t* info, void* context) noexcept {
  SampledThread* const thread = this_sampled_thread.load();
  const bool ours = info->si_code == POLL_IN
                        ? thread && info->si_fd == thread->task_clock_fd.load()
                        : (info->si_code == SI_TIMER || info->si_code == SI_QUEUE) &&
                              info->si_value.sival_ptr == &handler_state;
  if (!ours) return PassOnSignal(handler_state.previous_action, signal, info, context);
  if (!thread) return;

  const int saved_errno = errno;
  const Registers registers = Registers::FromContext(*static_cast<ucontext_t*>(context));
  if (info->si_code == SI_TIMER) {
    OnCpuTimer(*thread, registers, info->si_overrun);
  } else {
    if (info->si_code == POLL_IN) RetuneTaskClock(*thread);
    TakeTick(*thread, registers, TickSource::kPeriodic, thread->period.load());
  }
  errno = saved_errno;
}

void PassOnSignal(const struct sigaction& action, int signal, siginfo_t* info,
                  void* context) noexcept {
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

nanoseconds JitteredPeriod(nanoseconds period, uint64_t seed) noexcept {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  seed *= kGoldenRatio;
  const auto byte = static_cast<int64_t>((seed ^ seed >> 32) * kGoldenRatio >> 56);
  return period + period / 2048 * (2 * byte - 255);
}

nanoseconds ReadClock(clockid_t clock) noexcept {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

}  // namespace tickvm::signal_safe
