// The handler that takes a tick, and the data it shares with the rest of the profiler.
//
// Invariants:
//  - It allocates nothing, takes no lock and leaves errno as it was.
//  - What another thread may touch is atomic, and sequentially consistent unless it says otherwise.

#pragma once

#include <semaphore.h>
#include <signal.h>
#include <time.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "platform/signal_safe.h"
#include "profiler/signal/safe_stack_iterator.h"
#include "profiler/signal/tick_buffer.h"
#include "tickvm/signal_source.h"

namespace tickvm::signal_safe {

using platform::ReadClock;

// Not SIGPROF, whose default action is to kill: a program that resets its signals, or that has a
// profiler of its own, must come to no harm. SIGURG is ignored by default, and debuggers pass it
// on in silence.
inline constexpr int kTickSignal = SIGURG;

// A tick that comes more CPU time late than this says nothing about the time before it.
inline constexpr std::chrono::nanoseconds kMaxLateness = std::chrono::milliseconds(100);

using AtomicDuration = std::atomic<std::chrono::nanoseconds>;
static_assert(AtomicDuration::is_always_lock_free);

struct SampledThread {
  SampledThread(AddressRange stack, std::span<Address> memory) : stack(stack), ticks(memory) {}

  const AddressRange stack;
  TickBuffer ticks;

  // Set by the thread's TickSource. The descriptor outlasts its clock, to recognise a late signal.
  std::atomic<SignalSource> source = SignalSource::kPosixThread;
  AtomicDuration period{};
  AtomicDuration cpu_timer_period{};
  AtomicDuration round_length{};  // The period, or more if the sampler thread came late.
  std::atomic<int> task_clock_fd = -1;
  std::atomic<timer_t> cpu_timer{};
  // The handler varies the period only while it may. Whoever forbids that waits for `retuning` to
  // be false before closing the clock or timer.
  std::atomic<bool> may_retune = false;
  std::atomic<bool> retuning = false;

  // Set while the sampler thread leaves this thread alone, because it is busy in the host's code.
  std::atomic<bool> rounds_are_paused = false;

  // For SignalSource::kPosixThread, whose signals carry no tag.
  std::atomic<bool> signal_on_its_way = false;
  // CPU time that the thread was seen to use in the host's code, where it could not be signalled.
  AtomicDuration host_time_owed{};

  // Set when the CPU timer had to stand in for the source, which may therefore be broken.
  std::atomic<bool> source_was_silent = false;

  // A stack for the handlers of fatal signals. It is set once, before `offer_signal_stack`.
  AddressRange signal_stack;
  std::atomic<bool> offer_signal_stack = false;

  // The handler's own.
  std::chrono::nanoseconds rest_until{};
  std::chrono::nanoseconds time_of_last_tick{};
  std::chrono::nanoseconds cpu_time_of_last_tick{};
  std::chrono::nanoseconds user_time{};
  std::chrono::nanoseconds user_time_read_at{};
  uint64_t periodic_signals = 0;
  std::array<Address, 16> libraries_seen{};
  size_t next_library = 0;
};

// Null until the thread is first sampled.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local std::atomic<SampledThread*>
    this_sampled_thread;

struct HandlerState {
  std::atomic<uint64_t> event_count = 0;
  std::atomic<NativeFrames> native_frames = NativeFrames::kNone;
  sem_t wake_sampler{};
  sem_t wake_processor{};
  // Set while the processing thread has nothing to do, and sleeps until it is woken.
  std::atomic<bool> processor_is_idle = false;
};

// Its address is the tag that our timers and the sampler thread send with their signals.
extern constinit HandlerState handler_state;

// Returns false, having done nothing, if none of our sources sent the signal.
bool HandleTickSignal(const siginfo_t& info, ucontext_t& context) noexcept;

// For a thread that is leaving the host's code: takes a tick for SampledThread::host_time_owed.
void SettleHostTime(SampledThread& thread) noexcept;

void ResumeRounds(SampledThread& thread) noexcept;
void WakeProcessorIfIdle() noexcept;

// Within an eighth of `period`, and equal to it on average, so that sampling cannot lock step with
// a periodic program.
std::chrono::nanoseconds JitteredPeriod(std::chrono::nanoseconds period, uint64_t seed) noexcept;

}  // namespace tickvm::signal_safe
