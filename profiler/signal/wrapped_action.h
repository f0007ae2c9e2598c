// How the profiler's handlers stand in front of the program's own.
//
// Each of the program's actions that is wrapped gets a slot, and each slot has an entry point of
// its own. So an entry point always means the same action, wherever the program keeps it. Say that
// SIGINT's default is wrapped by entry 0, and the program then installs H, saving entry 0, and H is
// wrapped by entry 1. If H calls what it saved, or puts it back, that means the default again, and
// cannot lead round to H.
//
// Another copy of the profiler, in a plugin, is wrapped like any of the program's actions. But two
// copies must not wrap each other without end, so a wrapper's flags say whether it has done that.

#pragma once

#include <signal.h>

#include <array>
#include <cstddef>
#include <optional>

namespace tickvm::signal_safe {

enum class ActionSlot : size_t { kDefault };  // The first always holds SIG_DFL.
inline constexpr size_t kActionSlotCount = 64;

// A slot is filled before its entry point is installed, and the system call orders the two.
extern constinit std::array<struct sigaction, kActionSlotCount> wrapped_actions;

inline const struct sigaction& ActionIn(ActionSlot slot) {
  return wrapped_actions[static_cast<size_t>(slot)];
}

inline bool HasHandler(const struct sigaction& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

// What to install for `signal` in place of the action in `slot`.
struct sigaction WrapperOf(ActionSlot slot, int signal) noexcept;
// Nothing if `installed` is not a wrapper.
std::optional<ActionSlot> SlotWrappedBy(const struct sigaction& installed) noexcept;
// Whether `installed` is any copy's wrapper, and stands directly in front of another copy's.
bool WrapsAnotherCopy(const struct sigaction& installed) noexcept;

}  // namespace tickvm::signal_safe
