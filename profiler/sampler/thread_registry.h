// The threads that profiles sample, and the source of ticks that each has.
//
// Invariants:
//  - While there is a plan, every thread that has not exited has a source, memory allowing.
//  - The record of a thread that exits during a profile stays until its ticks have been read.
//
// Guarded by ProfilerLocks::threads.

#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/signals.h"
#include "profiler/events/event_queue.h"
#include "profiler/sampler/guest.h"
#include "profiler/sampler/tick_channel.h"
#include "profiler/sampler/tick_source.h"
#include "profiler/sampler/wait_watch.h"
#include "tickvm/thread_state.h"

namespace tickvm {

struct ThreadRecord {
  struct SourceRequest {
    SignalSource wanted;
    Nanoseconds interval;

    friend bool operator==(const SourceRequest&, const SourceRequest&) = default;
  };

  ThreadId id = 0;
  pthread_t handle{};
  clockid_t cpu_clock{};
  AddressRange stack;
  std::string name;
  bool exited = false;
  std::vector<Address> interpreter_entry_points;  // Of its latest ProfiledInterpreter.
  // These three point to the thread's own variables, which go when it exits.
  internal::ThreadState* state = nullptr;
  std::atomic<signal_safe::SampledThread*>* sampled_thread = nullptr;
  const signal_safe::FiberStacks* fibers = nullptr;
  // Set if the thread never registered. It then has no handle, and those variables are stand-ins.
  std::unique_ptr<Guest> guest;

  // These two are kept once made, because a handler may still be using them.
  std::unique_ptr<TickChannel> channel;
  std::unique_ptr<platform::SignalStack> signal_stack;

  std::unique_ptr<TickSource> source;
  SourceRequest request{};       // What `source` was opened for.
  bool suits_cpu_timer = false;  // It has been seen not to keep step with the kernel's tick.
  Nanoseconds armed_at{};        // Zero unless it has been sampled under the present plans.
  Nanoseconds cpu_time_when_armed{};
  WaitWatch wait_watch;
};

// What the running profiles need between them.
struct SamplingPlan {
  Nanoseconds interval;
  SignalSource source;
  std::optional<Nanoseconds> wall_interval{};  // Set if any profile is on the wall clock.
  bool signal_stacks = false;                  // Some profile is to survive a stack's overflow.
  bool all_threads = false;

  bool WantsTaskClocks() const {
    return source == SignalSource::kAutomatic || source == SignalSource::kTaskClock;
  }
  // Whether a thread that suits the CPU timer gets it.
  bool PrefersCpuTimer() const {
    return source == SignalSource::kAutomatic && interval >= platform::KernelTickPeriod();
  }
};

class ThreadRegistry {
 public:
  static ThreadRegistry& Get();

  // Registers the calling thread if need be, taking the lock. Null once the thread is exiting.
  static ThreadRecord* ThisThread() { return this_record_ ? this_record_ : RegisterThisThread(); }

  const std::vector<std::unique_ptr<ThreadRecord>>& threads() const { return threads_; }
  const std::optional<SamplingPlan>& plan() const { return plan_; }
  // Posted when the sampler thread may have other work than before.
  static sem_t& changed() { return signal_safe::handler_state.wake_sampler; }

  // Returns false if there is no address space for the thread's ticks.
  static bool PrepareChannel(ThreadRecord& thread);
  // The thread has a channel.
  static void GiveSignalStack(ThreadRecord& thread);

  void SetPlan(std::optional<SamplingPlan> plan);
  // Until this is called, the sampler thread stands in for task clocks.
  void AllowTaskClocks();
  bool AwaitsTaskClocks() const {
    return plan_ && plan_->WantsTaskClocks() && !task_clocks_allowed_;
  }
  // Replaces the thread's source if that is broken, or no longer the one that suits it.
  void ReviewSource(ThreadRecord& thread);
  // Posts a CpuReading of each thread. Takes ProfilerLocks::code.
  void PostCpuReadings(CpuReading::Occasion occasion);

  // Brings the guests into line with the system's list of threads, if the plan wants all.
  void LookForGuests();

  void Forget(const ThreadRecord& exited);
  // For when there is no plan, and nothing reads ticks any more.
  void Reset();
  void ResetInForkedChild();

 private:
  class Registration;

  ThreadRegistry() { sem_init(&changed(), 0, 0); }

  static ThreadRecord* RegisterThisThread();
  void Arm(ThreadRecord& thread);
  void ArmGuest(ThreadRecord& thread);
  void DismissGuest(ThreadRecord& thread);
  SignalSource SourceWantedFor(const ThreadRecord& thread) const;

  [[gnu::tls_model("initial-exec")]] static constinit thread_local ThreadRecord* this_record_;

  std::vector<std::unique_ptr<ThreadRecord>> threads_;
  std::optional<SamplingPlan> plan_;
  bool task_clocks_allowed_ = false;
};

}  // namespace tickvm
