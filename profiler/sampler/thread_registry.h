// The threads that profiles sample, and the signal sources that are armed for them.
//
// Invariants:
//  - While there is a plan, every thread that has not exited has timers, memory allowing.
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

#include "profiler/sampler/thread_timers.h"
#include "profiler/sampler/tick_channel.h"
#include "profiler/sampler/wait_watch.h"
#include "tickvm/thread_state.h"

namespace tickvm {

struct ThreadRecord {
  ThreadId id = 0;
  pthread_t handle{};
  clockid_t cpu_clock{};
  AddressRange stack;
  std::string name;
  bool exited = false;
  // These two point to the thread's own variables, which go when it exits.
  internal::ThreadState* state = nullptr;
  std::atomic<signal_safe::SampledThread*>* sampled_thread = nullptr;

  // Kept once made, because a handler may still be running after its timers have gone.
  std::unique_ptr<TickChannel> channel;
  std::optional<ThreadTimers> timers;
  Nanoseconds armed_at{};  // Zero unless it has been sampled under the present plans.
  Nanoseconds cpu_time_when_armed{};
  WaitWatch wait_watch;
};

// What the running profiles need between them.
struct SamplingPlan {
  Nanoseconds interval;
  bool task_clock;
  std::optional<Nanoseconds> wall_interval{};  // Set if any profile is on the wall clock.
};

class ThreadRegistry {
 public:
  static ThreadRegistry& Get();

  // Registers the calling thread if need be, taking the lock. Null once the thread is exiting.
  static ThreadRecord* ThisThread() { return this_record_ ? this_record_ : RegisterThisThread(); }

  const std::vector<std::unique_ptr<ThreadRecord>>& threads() const { return threads_; }
  const std::optional<SamplingPlan>& plan() const { return plan_; }
  // Posted when the plan changes, or a thread arrives that has no task clock.
  sem_t& changed() { return changed_; }

  void SetPlan(std::optional<SamplingPlan> plan);
  // Until this is called, the sampler thread stands in for task clocks.
  void AllowTaskClocks();
  void Forget(const ThreadRecord& exited);
  // For when there is no plan, and nothing reads ticks any more.
  void Reset();
  void ResetInForkedChild();

 private:
  class Registration;

  ThreadRegistry() { sem_init(&changed_, 0, 0); }

  static ThreadRecord* RegisterThisThread();
  void Arm(ThreadRecord& thread);

  [[gnu::tls_model("initial-exec")]] static constinit thread_local ThreadRecord* this_record_;

  std::vector<std::unique_ptr<ThreadRecord>> threads_;
  std::optional<SamplingPlan> plan_;
  bool task_clocks_allowed_ = false;
  sem_t changed_;
};

}  // namespace tickvm
