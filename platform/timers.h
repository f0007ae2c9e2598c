// The kernel's timers that signal one thread as it uses the CPU. A system may have neither.
//
// Invariants:
//  - Neither makes a blocking call fail: the task clock fires only in user mode, and the CPU timer
//    only on the way back to it.
//  - Once one is destroyed it sends no signal, though one may be pending.
//  - The child of a fork may destroy one, which leaves the parent's running.

#pragma once

#include <sys/types.h>
#include <time.h>

#include <chrono>
#include <cstdint>
#include <memory>

#include "platform/descriptors.h"
#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Precise, at the price of an interrupt for each signal. It does not fire in the kernel.
class TaskClock {
 public:
  // A stopped clock, or null if the kernel refuses or might kill the process for asking. The first
  // one in the system takes many milliseconds, while the kernel patches itself.
  static std::unique_ptr<TaskClock> Open(ThreadId thread, int signal);
  ~TaskClock();

  bool Start(std::chrono::nanoseconds period);
  // -1 if the program has closed it, which stops the clock.
  int FindDescriptor();

 private:
  TaskClock() = default;

  OwnedDescriptor descriptor_;
  uint64_t event_id_ = 0;
  pid_t process_ = 0;
};

// Costs no interrupt, because it fires only on the kernel's tick. Start it with SetCpuTimerPeriod.
class CpuTimer {
 public:
  // Its signals carry `tag`. Null if the kernel refuses.
  static std::unique_ptr<CpuTimer> Create(ThreadId thread, clockid_t cpu_clock, int signal,
                                          void* tag);
  CpuTimer(const CpuTimer&) = delete;
  CpuTimer& operator=(const CpuTimer&) = delete;
  ~CpuTimer();

  timer_t id() const { return id_; }

 private:
  CpuTimer(timer_t id, pid_t process) : id_(id), process_(process) {}

  const timer_t id_;
  const pid_t process_;
};

}  // namespace tickvm::platform
