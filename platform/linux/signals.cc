#include "platform/signals.h"

namespace tickvm::platform {

void SendTaggedSignal(pthread_t thread, int signal, void* tag) {
  pthread_sigqueue(thread, signal, {.sival_ptr = tag});
}

std::vector<int> SystemFatalSignals() {
  std::vector<int> signals = {SIGIO, SIGPWR, SIGSTKFLT};
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
  return signals;
}

}  // namespace tickvm::platform
