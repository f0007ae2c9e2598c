#include "tools/tickvm/waiting.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <map>

namespace shell {
namespace {

// The handler writes each signal's number into this pipe.
int signal_pipe[2] = {-1, -1};

int wake_up_pipe[2] = {-1, -1};
// By signal.
std::array<void (*)(int), NSIG> lasting_handlers{};

void NoteSignal(int signal) {
  if (lasting_handlers[signal] != nullptr) lasting_handlers[signal](signal);
  const int saved_errno = errno;
  const auto number = static_cast<uint8_t>(signal);
  // If the pipe is full, thousands of signals are waiting already.
  [[maybe_unused]] const ssize_t written = write(signal_pipe[1], &number, 1);
  errno = saved_errno;
}

}  // namespace

std::vector<int> WaitForInput(std::span<const int> descriptors,
                              std::chrono::duration<double> limit) {
  std::vector<pollfd> requests = {{wake_up_pipe[0], POLLIN, 0}, {signal_pipe[0], POLLIN, 0}};
  for (const int descriptor : descriptors) requests.push_back({descriptor, POLLIN, 0});
  const int64_t nanoseconds = std::chrono::ceil<std::chrono::nanoseconds>(
                                  std::min<decltype(limit)>(limit, std::chrono::hours(24)))
                                  .count();
  const timespec timeout{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  ppoll(requests.data(), requests.size(), &timeout, nullptr);
  for (char byte; requests[0].revents != 0 && read(wake_up_pipe[0], &byte, 1) == 1;) {
  }
  std::vector<int> ready;
  for (const pollfd& request : std::span(requests).subspan(2)) {
    if (request.revents != 0) ready.push_back(request.fd);
  }
  return ready;
}

int WatchSignal(int signal, bool is_wanted) {
  // What each watched signal did before, which may be to save a profile.
  static std::map<int, struct sigaction> replaced;
  if (is_wanted == replaced.contains(signal)) return 0;
  if (!is_wanted) {
    sigaction(signal, &replaced[signal], nullptr);
    replaced.erase(signal);
    return 0;
  }
  if (signal_pipe[0] < 0 && pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0) return -errno;
  struct sigaction action {};
  action.sa_handler = NoteSignal;
  action.sa_flags = SA_RESTART;
  struct sigaction earlier {};
  if (sigaction(signal, &action, &earlier) != 0) return -errno;
  replaced[signal] = earlier;
  return 0;
}

void KeepWatching(int signal, void (*handler)(int)) {
  lasting_handlers[signal] = handler;
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void PrepareWakeUps() {
  // Without the pipe, a wait only ends later.
  [[maybe_unused]] const int result = pipe2(wake_up_pipe, O_CLOEXEC | O_NONBLOCK);
}

void WakeUp() {
  const int saved_errno = errno;
  [[maybe_unused]] const ssize_t written = write(wake_up_pipe[1], "", 1);
  errno = saved_errno;
}

int TakeSignal() {
  uint8_t number = 0;
  return read(signal_pipe[0], &number, 1) == 1 ? number : 0;
}

}  // namespace shell
