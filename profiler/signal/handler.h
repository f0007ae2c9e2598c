// The SIGPROF handler, and the data it shares with the rest of the profiler.
//
// Invariants:
//  - It allocates nothing, takes no lock and leaves errno as it was.
//  - A SIGPROF that none of our sources sent goes to the handler that was installed before.

#pragma once

#include <semaphore.h>
#include <signal.h>
#include <time.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "profiler/signal/safe_stack_iterator.h"
#include "profiler/signal/tick_buffer.h"

namespace tickvm::signal_safe {

using AtomicDuration = std::atomic<std::chrono::nanoseconds>;

struct SampledThread {
  SampledThread(AddressRange stack, std::span<Address> memory) : stack(stack), ticks(memory) {}

  const AddressRange stack;
  TickBuffer ticks;

  // Set by the signal sources. The descriptor outlasts its clock, to recognise a late signal.
  std::atomic<int> task_clock_fd = -1;
  std::atomic<bool> has_task_clock = false;
  AtomicDuration period{};
  AtomicDuration cpu_timer_period{};
  // Whoever clears has_task_clock waits for this to be false before touching the descriptor.
  std::atomic<bool> retuning_task_clock = false;

  // The handler's own.
  std::chrono::nanoseconds rest_until{};
  uint64_t task_clock_ticks = 0;
  std::array<Address, 16> libraries_seen{};
  size_t next_library = 0;
};

// Null until the thread is first sampled.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local std::atomic<SampledThread*>
    this_sampled_thread;

struct HandlerState {
  std::atomic<uint64_t> event_count = 0;
  std::atomic<NativeFrames> native_frames = NativeFrames::kNone;
  sem_t wake_processor{};
  struct sigaction previous_action {};
};

// Its address is the value that our timers and the sampler thread send with their signals.
extern constinit HandlerState handler_state;

void HandleProfilingSignal(int signal, siginfo_t* info, void* context) noexcept;

// Calls the handler of `action`, if it has one.
void PassOnSignal(const struct sigaction& action, int signal, siginfo_t* info,
                  void* context) noexcept;

// Within an eighth of `period`, and equal to it on average, so that sampling cannot lock step with
// a periodic program.
std::chrono::nanoseconds JitteredPeriod(std::chrono::nanoseconds period, uint64_t seed) noexcept;

// Zero if the clock belongs to a thread that has gone.
std::chrono::nanoseconds ReadClock(clockid_t clock = CLOCK_MONOTONIC) noexcept;

}  // namespace tickvm::signal_safe
