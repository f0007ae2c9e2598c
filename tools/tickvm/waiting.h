// Sleeping until there is input or a signal.
#pragma once

#include <chrono>
#include <span>
#include <vector>

namespace shell {

// Gives those of `descriptors` that can be read. It may return early, with none.
std::vector<int> WaitForInput(std::span<const int> descriptors,
                              std::chrono::duration<double> limit);

// While a signal is watched, it ends a wait and is kept for TakeSignal(), and does nothing else.
// Returns zero or a negative errno.
int WatchSignal(int signal, bool is_wanted);
// The oldest signal that has not been taken, or zero.
int TakeSignal();
// From now on `handler` is called for `signal`, whether or not a script watches it too.
void KeepWatching(int signal, void (*handler)(int));

// WakeUp() ends the present wait, or else the next. Any thread or signal handler may call it, once
// PrepareWakeUps() has been called.
void PrepareWakeUps();
void WakeUp();

}  // namespace shell
