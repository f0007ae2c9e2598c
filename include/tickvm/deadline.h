// A limit on the time that calls into a VM may take.
#pragma once

#include <chrono>

namespace tickvm {

class Vm;
namespace internal {
class Engine;
}

// Once the time has passed, the running script is stopped as by Vm::Terminate. That call and all
// later ones fail with DeadlineExceeded, until the Deadline is destroyed.
//
// Deadlines may overlap. One that a host function makes and destroys stops only the calls inside
// it. A host function is not itself interrupted: its script stops when it returns.
//
// One thread keeps the time for all VMs. If that cannot be started, every deadline passes at once.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  // `vm` must outlive it.
  Deadline(Vm& vm, Clock::time_point when);
  Deadline(Vm& vm, Clock::duration from_now);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  Clock::time_point when() const { return when_; }

 private:
  class Timekeeper;

  internal::Engine& engine_;
  const Clock::time_point when_;
  bool has_passed_ = false;
};

}  // namespace tickvm
