// What interrupts one thread for its ticks. There is one kind for each SignalSource.
//
// Invariants:
//  - None makes a blocking call fail.
//  - It runs from its creation. Once it is destroyed no signal is sent, though one may be pending.
//
// Guarded by ProfilerLocks::threads.

#pragma once

#include <pthread.h>
#include <time.h>

#include <atomic>
#include <memory>

#include "profiler/signal/handler.h"
#include "tickvm/profile.h"
#include "tickvm/signal_source.h"
#include "tickvm/thread_state.h"

namespace tickvm {

struct TickTarget {
  ThreadId id;
  pthread_t handle;
  clockid_t cpu_clock;
  std::atomic<internal::Gate>& gate;
  signal_safe::SampledThread& handler_side;
};

class TickSource {
 public:
  // `wanted`, or else the best that the system allows. Never null.
  static std::unique_ptr<TickSource> Open(SignalSource wanted, const TickTarget& target,
                                          Nanoseconds interval);
  TickSource(const TickSource&) = delete;
  TickSource& operator=(const TickSource&) = delete;
  virtual ~TickSource() = default;

  // Whether the sampler thread must call OnRound once in each interval, for now.
  virtual bool NeedsRounds() const { return false; }
  virtual void OnRound(Nanoseconds /*since_last_round*/) {}

  // Whether the program has taken away something that it needs.
  virtual bool IsBroken() { return false; }

  // A source sends its next signal only once the last has arrived. This has it go on after one that
  // never will, because the program had replaced the handler.
  virtual void ResumeAfterLostSignal() = 0;

 protected:
  TickSource() = default;
};

}  // namespace tickvm
