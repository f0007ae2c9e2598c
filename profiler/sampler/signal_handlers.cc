#include "profiler/sampler/signal_handlers.h"

#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "platform/signals.h"
#include "profiler/signal/fatal_signal.h"
#include "profiler/signal/handler.h"
#include "profiler/signal/wrapped_action.h"

namespace tickvm {
namespace {

using signal_safe::ActionSlot;

constinit HandledSignals handled_signals = HandledSignals::kNone;
// The signals whose wrapper has been installed, and not taken out again.
constinit std::bitset<NSIG> wrapped_signals;
constinit bool tick_signal_was_taken = false;

struct sigaction InstalledAction(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action;
}

bool IsSameAction(const struct sigaction& a, const struct sigaction& b) {
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&a.sa_mask, signal) != sigismember(&b.sa_mask, signal)) return false;
  }
  return a.sa_handler == b.sa_handler && a.sa_flags == b.sa_flags;
}

// When all the slots are taken, the oldest is used again.
ActionSlot SlotFor(const struct sigaction& action) {
  static constinit size_t last_filled = 0;
  if (action.sa_handler == SIG_DFL) return ActionSlot::kDefault;
  auto& slots = signal_safe::wrapped_actions;
  const auto* const found =
      std::ranges::find_if(slots, [&](const auto& held) { return IsSameAction(held, action); });
  if (found != slots.end()) return static_cast<ActionSlot>(found - slots.begin());
  last_filled = last_filled % (slots.size() - 1) + 1;
  slots[last_filled] = action;
  return ActionSlot{last_filled};
}

// If the program has changed the action since it was `expected`, its change stands.
void ReplaceAction(int signal, const struct sigaction& expected, const struct sigaction& action) {
  struct sigaction replaced {};
  if (sigaction(signal, &action, &replaced) == 0 && replaced.sa_handler != expected.sa_handler) {
    sigaction(signal, &replaced, nullptr);
  }
}

void WrapSignal(int signal) {
  const struct sigaction installed = InstalledAction(signal);
  const std::optional<ActionSlot> wrapped = signal_safe::SlotWrappedBy(installed);
  // A program that puts a wrapper back with signal() loses its flags.
  if (wrapped && installed.sa_flags & SA_SIGINFO) return;
  if (wrapped_signals[signal] && !wrapped && signal_safe::WrapsAnotherCopy(installed)) return;
  if (installed.sa_handler == SIG_IGN && signal != signal_safe::kTickSignal) return;
  if (signal == signal_safe::kTickSignal && wrapped_signals[signal]) tick_signal_was_taken = true;
  wrapped_signals[signal] = true;
  ReplaceAction(signal, installed,
                signal_safe::WrapperOf(wrapped ? *wrapped : SlotFor(installed), signal));
}

void UnwrapSignal(int signal) {
  struct sigaction installed = InstalledAction(signal);
  const std::optional<ActionSlot> slot = signal_safe::SlotWrappedBy(installed);
  if (!slot) return;
  wrapped_signals[signal] = false;
  // Another copy that is behind this one would take SIG_IGN for the program's action, and wrap it.
  if (signal == signal_safe::kTickSignal && !signal_safe::WrapsAnotherCopy(installed)) {
    // This discards the ticks that are pending, which the program's handler should not get.
    std::signal(signal, SIG_IGN);
    installed.sa_handler = SIG_IGN;
  }
  ReplaceAction(signal, installed, signal_safe::ActionIn(*slot));
}

std::vector<int> SpareSignals() {
  std::vector<int> signals = platform::SystemFatalSignals();
  for (const int signal : signal_safe::kSpareSignals) signals.push_back(signal);
  return signals;
}

void BeginSavingOnFatalSignals() {
  [[maybe_unused]] static const int saves_on_exit = std::atexit(signal_safe::SaveBeforeExit);
  signal_safe::FatalSignalState& state = signal_safe::fatal_signal_state;
  state.ending = state.dying = false;
  state.saver_process = getpid();
  if (platform::IsShieldedFromSignals()) return;
  for (const int signal : SpareSignals()) {
    if (InstalledAction(signal).sa_handler == SIG_DFL) WrapSignal(signal);
  }
}

void EndSavingOnFatalSignals() {
  signal_safe::fatal_signal_state.saver_process = 0;
  for (const int signal : signal_safe::kTerminationSignals) UnwrapSignal(signal);
  for (const int signal : signal_safe::kCrashSignals) UnwrapSignal(signal);
  for (const int signal : SpareSignals()) UnwrapSignal(signal);
}

}  // namespace

void SetHandledSignals(HandledSignals handled) {
  const HandledSignals before = std::exchange(handled_signals, handled);
  if (handled != before) {
    if (handled == HandledSignals::kTicksAndFatal) BeginSavingOnFatalSignals();
    if (before == HandledSignals::kTicksAndFatal) EndSavingOnFatalSignals();
    if (handled == HandledSignals::kNone) UnwrapSignal(signal_safe::kTickSignal);
  }
  RenewSignalHandlers();
}

void RenewSignalHandlers() {
  if (handled_signals == HandledSignals::kNone) return;
  WrapSignal(signal_safe::kTickSignal);
  if (handled_signals == HandledSignals::kTicks || signal_safe::fatal_signal_state.dying) return;
  for (const int signal : signal_safe::kTerminationSignals) WrapSignal(signal);
  for (const int signal : signal_safe::kCrashSignals) WrapSignal(signal);
}

bool TickSignalWasTaken() { return std::exchange(tick_signal_was_taken, false); }

}  // namespace tickvm
