// What a signal handler may ask of the system. Nothing here allocates or takes a lock, but any of
// it may change errno.

#pragma once

#include <signal.h>
#include <time.h>

#include <chrono>
#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Zero if the clock belongs to a thread that has gone.
std::chrono::nanoseconds ReadClock(clockid_t clock = CLOCK_MONOTONIC) noexcept;

timespec ToTimespec(std::chrono::nanoseconds time) noexcept;

// The part of the calling thread's CPU time that was spent outside the kernel.
std::chrono::nanoseconds UserTimeOfThisThread() noexcept;

ThreadId IdOfThisThread() noexcept;
// An address by which another thread can find this one's stack. No two live threads share one.
uintptr_t StackAnchorOfThisThread() noexcept;

struct SignalOrigin {
  enum class Kind : uint8_t {
    kDescriptor,    // A descriptor, such as a TaskClock's.
    kTaggedTimer,   // A CpuTimer.
    kTaggedSender,  // SendTaggedSignal.
    kOther,
  };

  Kind kind = Kind::kOther;
  int descriptor = -1;
  int overruns = 0;  // The timer's further expiries while this signal was pending.
};

// A timer or a sender counts only if it gave `tag`.
SignalOrigin OriginOfSignal(const siginfo_t& info, const void* tag) noexcept;

// Each starts a new period of a running TaskClock or CpuTimer, and keeps that length.
bool SetTaskClockPeriod(int descriptor, std::chrono::nanoseconds period) noexcept;
bool SetCpuTimerPeriod(timer_t timer, std::chrono::nanoseconds period) noexcept;

// The period of the kernel's own timer interrupt, on which it checks CPU timers.
std::chrono::nanoseconds KernelTickPeriod() noexcept;

// Sends `signal` to the process after `delay`. Returns false if it cannot.
bool RaiseLater(int signal, std::chrono::nanoseconds delay) noexcept;

// Whether the system drops the signals that would end any other process. It does so for PID 1,
// unless the process's own instruction caused the signal.
bool IsShieldedFromSignals() noexcept;
bool WasCausedByInstruction(const siginfo_t& info) noexcept;

// Gives the interrupted thread `stack` for its signal handlers, unless it has one. It takes effect
// when the handler that got `context` returns.
void OfferSignalStack(ucontext_t& context, AddressRange stack) noexcept;

// Differs for each program or library that is loaded now. Zero if `pc` is in none.
Address KeyOfImageAt(Address pc) noexcept;

}  // namespace tickvm::platform
