// What stands in for the cooperation of a thread that is sampled though it never registered.
//
// A guest is found in the system's list of threads. It first gets a CPU timer, whose signal has it
// tell where its stack is. Only then does it get a buffer and a source, so a thread that sleeps
// costs neither, and is never disturbed.
//
// Guarded by ProfilerLocks::threads.

#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "platform/timers.h"
#include "profiler/signal/guest_threads.h"
#include "tickvm/thread_state.h"

namespace tickvm {

class Guest {
 public:
  // Null if there are too many.
  static std::unique_ptr<Guest> Invite(ThreadId id);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest() { Leave(); }

  // Nothing until the thread has run, after the first call.
  std::optional<AddressRange> AskForStack();
  void StopAsking() { probe_.reset(); }
  // For a thread that has exited or registered. No later signal finds its data.
  void Leave();

  // Its gate is always closed, so the sampler thread never signals it.
  internal::ThreadState& state() { return state_; }
  std::atomic<signal_safe::SampledThread*>& sampled_thread() { return slot_->thread; }

 private:
  explicit Guest(signal_safe::GuestSlot& slot) : slot_(&slot) {}

  signal_safe::GuestSlot* slot_;  // Null once it has left.
  std::unique_ptr<platform::CpuTimer> probe_;
  internal::ThreadState state_;
};

}  // namespace tickvm
