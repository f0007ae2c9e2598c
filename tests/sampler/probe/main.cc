// Tells tests that are not in C++ whether to expect the task clock: exits with 0 if so, or else 1.

#include "tests/sampler/support/sources.h"

int main() {
  using tickvm::SignalSource;
  return toy::SourceThatServes(SignalSource::kTaskClock) == SignalSource::kTaskClock ? 0 : 1;
}
