#include "profiler/signal/fatal_signal.h"

#include <algorithm>
#include <cerrno>

#include "profiler/signal/handler.h"

namespace tickvm::signal_safe {

constinit FatalSignalState fatal_signal_state;

namespace {

constexpr timespec kPollPause = {.tv_sec = 0, .tv_nsec = 1'000'000};
constexpr int kPollsPerStall = 100;
// After five seconds without progress, the process is let die without its profile.
constexpr int kMaxStalls = 50;

// Returns false if the saver has stopped using the CPU before it was done.
bool AwaitSave() {
  FatalSignalState& state = fatal_signal_state;
  std::chrono::nanoseconds progress{};
  for (int idle_polls = 0; state.saves_done.load() < state.saves_requested.load(); ++idle_polls) {
    if (idle_polls == kPollsPerStall) return false;
    nanosleep(&kPollPause, nullptr);
    if (const auto used = ReadClock(state.saver_clock.load()); used != progress) {
      progress = used;
      idle_polls = 0;
    }
  }
  return true;
}

bool RepeatSoon(int signal) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  const itimerspec once = {.it_interval = {}, .it_value = kPollPause};
  timer_t timer;
  return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         timer_settime(timer, 0, &once, nullptr) == 0;
}

}  // namespace

void HandleFatalSignal(int signal, siginfo_t* info, void* context) noexcept {
  const int saved_errno = errno;
  FatalSignalState& state = fatal_signal_state;
  const struct sigaction& previous = state.previous_actions[signal];
  const bool is_fatal = previous.sa_handler == SIG_DFL;
  const bool is_crash = std::ranges::count(kCrashSignals, signal) != 0;
  if (!is_fatal || !state.dying.exchange(true)) {
    state.saves_requested.fetch_add(1);
    sem_post(&handler_state.wake_processor);
  }

  // The saver may need a lock that the interrupted code holds, so that code is let run a moment.
  while (!AwaitSave() && (is_fatal || is_crash) && state.stalls.fetch_add(1) < kMaxStalls) {
    if (!is_crash && RepeatSoon(signal)) {
      errno = saved_errno;
      return;
    }
  }
  errno = saved_errno;
  if (!is_fatal) return PassOnSignal(previous, signal, info, context);
  sigaction(signal, &previous, nullptr);
  raise(signal);  // Delivered on return, so a core file shows the interrupted code.
}

}  // namespace tickvm::signal_safe
