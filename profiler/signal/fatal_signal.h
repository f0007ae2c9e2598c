// The handler for signals that end the process. It can write no profile itself, so it asks the
// processing thread to, waits, and then lets the signal take its course.

#pragma once

#include <signal.h>
#include <time.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace tickvm::signal_safe {

struct FatalSignalState {
  std::atomic<uint64_t> saves_requested = 0;
  std::atomic<uint64_t> saves_done = 0;
  std::atomic<bool> dying = false;  // No handler of the program's will see the signal.
  std::atomic<clockid_t> saver_clock = 0;
  std::atomic<int> stalls = 0;
  std::array<struct sigaction, NSIG> previous_actions{};
};

extern constinit FatalSignalState fatal_signal_state;

// Those that come from outside, and those that the thread which gets them has caused.
inline constexpr int kTerminationSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
inline constexpr int kCrashSignals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
// These end the process too, but are left alone if the program has a use for them.
inline constexpr int kSpareSignals[] = {SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};

void HandleFatalSignal(int signal, siginfo_t* info, void* context) noexcept;

}  // namespace tickvm::signal_safe
