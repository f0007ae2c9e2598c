// The least VM that meets the profiler's contract. Each of its functions is a copy of the same few
// instructions, which recurse, spin and then call the host.

#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tickvm/profiled_vm.h"

namespace toy {

struct Job {
  int depth = 1;
  long spins = 0;
  std::function<void()> host{};  // Runs as the host function "host".
};

class Vm {
 public:
  struct Function {
    tickvm::Address start;
    tickvm::CodeHandle handle;
  };

  Vm();
  ~Vm();

  // Functions take the places of dead and moved ones.
  Function Compile(std::string name);
  void Move(Function& function);
  void Delete(const Function& function);

  void Run(const Function& function, const Job& job);
  // Runs `function` until the thread has used this much CPU time.
  void Spin(const Function& function, int milliseconds, int depth = 1);

  tickvm::ProfiledVm& profiled() { return *profiled_; }
  tickvm::ExecutionState& execution() { return execution_; }

 private:
  tickvm::Address TakePlace();

  std::byte* code_;
  std::vector<uint8_t> rule_of_byte_;
  std::vector<tickvm::Address> free_places_;
  tickvm::ExecutionState execution_;
  std::unique_ptr<tickvm::ProfiledVm> profiled_;
  const tickvm::FrameName host_name_{"host", tickvm::CodeKind::kHostFunction};
};

double ThreadCpuMilliseconds();

// Reads the thread's CPU clock only when the time could be up. Each reading lets the scheduler end
// the thread's turn, and on a busy machine it might then never be running at the kernel's tick.
class CpuBudget {
 public:
  explicit CpuBudget(double milliseconds) : end_(ThreadCpuMilliseconds() + milliseconds) {}
  bool IsLeft();

 private:
  const double end_;
  std::chrono::steady_clock::time_point next_look_;
};

// Uses this much CPU time in C++.
void Burn(double milliseconds);

}  // namespace toy
