// Saves profiles when the process is about to end. A signal handler can write no profile itself,
// so it asks the processing thread to, and waits.

#pragma once

#include <signal.h>
#include <sys/types.h>
#include <time.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace tickvm::signal_safe {

struct FatalSignalState {
  // The process whose processing thread will answer requests, or zero. A child may share or inherit
  // this memory without having that thread.
  std::atomic<pid_t> saver_process = 0;
  std::atomic<clockid_t> saver_clock = 0;
  std::atomic<uint64_t> saves_requested = 0;
  std::atomic<uint64_t> saves_done = 0;
  std::atomic<bool> ending = false;  // The save that was requested is the last.
  std::atomic<bool> dying = false;   // A signal will kill the process as soon as that is done.
  std::atomic<int> stalls = 0;
  std::atomic<std::chrono::nanoseconds> next_save_for_handled_crash{};
  std::atomic<std::chrono::nanoseconds> next_save_for_handled_termination{};
};

extern constinit FatalSignalState fatal_signal_state;

// Set on the processing thread, which cannot wait for itself.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local bool this_thread_is_saver;

// Those that come from outside, and those that the thread which gets them has caused.
inline constexpr int kTerminationSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
inline constexpr int kCrashSignals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
// These end the process too, but are left alone if the program has a use for them.
inline constexpr int kSpareSignals[] = {SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU,
                                        SIGXFSZ, SIGPIPE,   SIGUSR1, SIGUSR2};

inline bool IsCrashSignal(int signal) { return std::ranges::count(kCrashSignals, signal) != 0; }

// The program's handler may end the process, or may not. Profiles go on afterwards.
void SaveBeforeHandler(int signal) noexcept;

// Has `signal` take its default action, once the calling handler returns. `info` may be null.
void SaveAndDie(int signal, const siginfo_t* info) noexcept;

// For atexit.
void SaveBeforeExit() noexcept;

}  // namespace tickvm::signal_safe
