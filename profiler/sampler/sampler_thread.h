// The thread that drives the sources of ticks that need rounds, and looks at blocked threads for
// the wall clock. It sleeps while the ThreadRegistry's plan needs neither.

#pragma once

#include <memory>
#include <thread>

#include "absl/status/statusor.h"

namespace tickvm {

class SamplerThread {
 public:
  static absl::StatusOr<std::unique_ptr<SamplerThread>> Start();
  ~SamplerThread();

 private:
  void Run();

  bool stopping_ = false;  // Guarded by ProfilerLocks::threads.
  std::thread thread_;
};

}  // namespace tickvm
