#include "profiler/sampler/signal_handlers.h"

#include <bitset>
#include <csignal>
#include <memory>

#include "profiler/signal/fatal_signal.h"
#include "profiler/signal/handler.h"

namespace tickvm {
namespace {

using SignalHandler = void (*)(int, siginfo_t*, void*);

// A handler that the program installs over ours may pass signals on to ours. Then ours stays in
// that chain for good, since installing it again would make the chain a loop.
constinit std::bitset<NSIG> signals_handled;

void InstallHandler(int signal, SignalHandler handler, struct sigaction& previous) {
  struct sigaction current;
  sigaction(signal, nullptr, &current);
  const bool has_handler = current.sa_handler != SIG_DFL && current.sa_handler != SIG_IGN;
  if (signals_handled[signal] && has_handler) return;
  if (signal != SIGPROF && current.sa_handler == SIG_IGN) return;
  previous = current;

  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // A program that handles Ctrl-C may count on it to interrupt a call.
  action.sa_flags |= has_handler && signal != SIGPROF ? current.sa_flags & SA_RESTART : SA_RESTART;
  if (has_handler) action.sa_mask = current.sa_mask;
  sigaddset(&action.sa_mask, SIGPROF);
  sigaction(signal, &action, nullptr);
  signals_handled[signal] = true;
}

void RemoveHandler(int signal, SignalHandler handler, const struct sigaction& previous) {
  struct sigaction current;
  sigaction(signal, nullptr, &current);
  if (current.sa_sigaction != handler) return;
  // Ignoring a signal discards it where it is pending. A late tick would otherwise be fatal.
  if (signal == SIGPROF) std::signal(SIGPROF, SIG_IGN);
  sigaction(signal, &previous, nullptr);
  signals_handled[signal] = false;
}

class AlternateStack {
 public:
  AlternateStack() {
    stack_t current;
    if (sigaltstack(nullptr, &current) != 0 || !(current.ss_flags & SS_DISABLE)) return;
    memory_ = std::make_unique_for_overwrite<char[]>(kSize);
    const stack_t stack = {.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = kSize};
    sigaltstack(&stack, nullptr);
  }

  ~AlternateStack() {
    stack_t current;
    if (!memory_ || sigaltstack(nullptr, &current) != 0 || current.ss_sp != memory_.get()) return;
    current.ss_flags = SS_DISABLE;
    sigaltstack(&current, nullptr);
  }

 private:
  static constexpr size_t kSize = 128 * 1024;

  std::unique_ptr<char[]> memory_;
};

}  // namespace

void SetProfilingHandler(bool installed) {
  struct sigaction& previous = signal_safe::handler_state.previous_action;
  if (installed) return InstallHandler(SIGPROF, signal_safe::HandleProfilingSignal, previous);
  RemoveHandler(SIGPROF, signal_safe::HandleProfilingSignal, previous);
}

void SetFatalSignalHandlers(bool installed) {
  signal_safe::FatalSignalState& state = signal_safe::fatal_signal_state;
  const auto set = [&](int signal) {
    struct sigaction& previous = state.previous_actions[signal];
    if (installed) return InstallHandler(signal, signal_safe::HandleFatalSignal, previous);
    if (signals_handled[signal]) RemoveHandler(signal, signal_safe::HandleFatalSignal, previous);
  };
  for (const int signal : signal_safe::kTerminationSignals) set(signal);
  for (const int signal : signal_safe::kCrashSignals) set(signal);
  for (const int signal : signal_safe::kSpareSignals) {
    struct sigaction current {};
    sigaction(signal, nullptr, &current);
    if (!installed || current.sa_handler == SIG_DFL) set(signal);
  }
  if (!installed) state.saves_done = state.saves_requested.load();
}

void EnsureAlternateSignalStack() { static thread_local const AlternateStack stack; }

}  // namespace tickvm
