#include "profiler/signal/fatal_signal.h"

#include <unistd.h>

#include "profiler/signal/handler.h"

namespace tickvm::signal_safe {

constinit FatalSignalState fatal_signal_state;
constinit thread_local bool this_thread_is_saver = false;

namespace {

constexpr std::chrono::nanoseconds kPollPause = std::chrono::milliseconds(1);
constexpr int kPollsPerStall = 100;
// After five seconds without progress, the process is let die without its profile.
constexpr int kMaxStalls = 50;
// A handler that may let the process live waits one second. Either the machine is busy, or the
// interrupted code holds a lock that the saver needs.
constexpr int kMaxStallsBeforeHandler = 10;
// Some programs handle signals all the time. Between saves they run this many times as long as one
// takes, so that they are never starved.
constexpr int kRunTimePerSaveForCrash = 20;
constexpr int kRunTimePerSaveForTermination = 2;

bool HasSaver() {
  // If the saver itself has crashed, no thread should wait for it.
  if (this_thread_is_saver) fatal_signal_state.saver_process.store(0);
  return fatal_signal_state.saver_process.load() == getpid();
}

void PauseForSaver() {
  const timespec pause = platform::ToTimespec(kPollPause);
  nanosleep(&pause, nullptr);
}

void RequestSave() {
  fatal_signal_state.saves_requested.fetch_add(1);
  sem_post(&handler_state.wake_processor);
}

// Each caller makes a request, so that it has one to wait for. Only the first writes files.
void RequestLastSave() {
  fatal_signal_state.ending.store(true);
  RequestSave();
}

// Returns false if the saver has stopped using the CPU before it was done.
bool AwaitSave() {
  FatalSignalState& state = fatal_signal_state;
  std::chrono::nanoseconds progress{};
  const uint64_t request = state.saves_requested.load();
  for (int idle_polls = 0; state.saves_done.load() < request && HasSaver(); ++idle_polls) {
    if (idle_polls == kPollsPerStall) return false;
    PauseForSaver();
    if (const auto used = ReadClock(state.saver_clock.load()); used != progress) {
      progress = used;
      idle_polls = 0;
    }
  }
  return true;
}

void AwaitSavePatiently(int max_stalls = kMaxStalls) {
  for (int stalls = 0; stalls < max_stalls && !AwaitSave();) ++stalls;
}

void TakeDefaultAction(int signal) {
  struct sigaction default_action {};
  default_action.sa_handler = SIG_DFL;
  sigaction(signal, &default_action, nullptr);
  raise(signal);  // Delivered when the handler returns, so a core file shows the interrupted code.
}

}  // namespace

void SaveBeforeHandler(int signal) noexcept {
  if (!HasSaver()) return;
  const bool is_crash = IsCrashSignal(signal);
  auto& next_save = is_crash ? fatal_signal_state.next_save_for_handled_crash
                             : fatal_signal_state.next_save_for_handled_termination;
  const std::chrono::nanoseconds start = ReadClock();
  if (signal != SIGABRT && start < next_save.load()) return;
  RequestSave();
  AwaitSavePatiently(is_crash ? kMaxStalls : kMaxStallsBeforeHandler);
  const int run_time_per_save = is_crash ? kRunTimePerSaveForCrash : kRunTimePerSaveForTermination;
  next_save.store(start + (ReadClock() - start) * (1 + run_time_per_save));
}

void SaveAndDie(int signal, const siginfo_t* info) noexcept {
  const bool is_crash = IsCrashSignal(signal);
  const bool is_shielded = platform::IsShieldedFromSignals();
  if (is_shielded && !(is_crash && (!info || platform::WasCausedByInstruction(*info)))) {
    // The process lives on, though whoever sent this is likely to send SIGKILL next.
    return SaveBeforeHandler(signal);
  }

  FatalSignalState& state = fatal_signal_state;
  if (HasSaver()) {
    state.dying.store(true);
    RequestLastSave();
    // The saver may need a lock that the interrupted code holds, so that code is let run a moment.
    while (!AwaitSave() && state.stalls.fetch_add(1) < kMaxStalls) {
      if (!is_crash && platform::RaiseLater(signal, kPollPause)) return;
    }
  }
  TakeDefaultAction(signal);
  // A shielded process dies only when its instruction faults again, and these two do not repeat.
  if (is_shielded && (signal == SIGTRAP || signal == SIGSYS)) _exit(128 + signal);
}

void SaveBeforeExit() noexcept {
  if (HasSaver()) {
    RequestLastSave();
    AwaitSavePatiently();
  }
  // But for the wait to save, that signal would have killed the process before it got here.
  const bool is_dying = fatal_signal_state.dying.load();
  for (int polls = 0; is_dying && polls < kMaxStalls * kPollsPerStall; ++polls) PauseForSaver();
}

}  // namespace tickvm::signal_safe
