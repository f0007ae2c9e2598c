// The process's one sampling machinery, which all running profiles share. Its threads and signal
// handlers exist only while some profile runs.
//
// Guarded by ProfilerLocks::control.

#pragma once

#include <memory>
#include <vector>

#include "profiler/processor/tick_processor.h"
#include "profiler/sampler/sampler_thread.h"
#include "profiler/session/heap_session.h"
#include "profiler/session/session.h"

namespace tickvm {

// Lets the calling thread save profiles even when it overflows its stack. A CPU profile's plan does
// that for the threads that it samples. This needs no lock.
void EnsureSignalStack();

class Sampling {
 public:
  static Sampling& Get();

  absl::Status Add(std::shared_ptr<Session> session);
  Profile Peek(Session& session) { return processor_->Peek(session); }
  Session::Outcome Remove(Session& session);

  absl::Status Add(std::shared_ptr<HeapSession> session);
  Profile Peek(HeapSession& session) { return processor_->Peek(session); }
  absl::StatusOr<Profile> Remove(HeapSession& session);

 private:
  // These two set the signals' handlers and sources to what the sessions need.
  void UpdateHandlers();
  void ApplyPlan();
  void UpdateAllocationDemand();
  // Ends the threads that no session needs.
  void EndIdleThreads();
  void AbandonInForkedChild();

  std::vector<std::shared_ptr<Session>> sessions_;
  std::vector<std::shared_ptr<HeapSession>> heap_sessions_;
  std::unique_ptr<TickProcessor> processor_;
  std::unique_ptr<SamplerThread> sampler_thread_;
  // What a fork inherited. Its threads are gone, so it can be neither used nor destroyed.
  std::unique_ptr<Sampling> abandoned_;
};

}  // namespace tickvm
