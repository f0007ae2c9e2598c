// The processing thread. In batches, it merges every thread's ticks with the EventQueue into the
// order in which they happened, unwinds them, and gives them to the running sessions.
//
// A batch is taken while no event can be posted. So a tick that misses it can only have missed
// other threads' events, which do not concern the code on its own stack.

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include <atomic>
#include <optional>
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "profiler/events/code_table.h"
#include "profiler/events/event_queue.h"
#include "profiler/processor/cpu_ledger.h"
#include "profiler/processor/lock_step_audit.h"
#include "profiler/recorder/code_index.h"
#include "profiler/sampler/tick_channel.h"
#include "profiler/session/heap_session.h"
#include "profiler/session/session.h"
#include "profiler/unwind/native_unwinder.h"

namespace tickvm {

// The public methods are for other threads, which hold ProfilerLocks::control.
class TickProcessor {
 public:
  static absl::StatusOr<std::unique_ptr<TickProcessor>> Start();
  ~TickProcessor();

  // Takes effect at the next batch. `session` must stay alive until Remove has returned.
  void Add(Session& session);
  Profile Peek(Session& session);
  Session::Outcome Remove(Session& session);
  void Add(HeapSession& session);
  Profile Peek(HeapSession& session);
  absl::StatusOr<Profile> Remove(HeapSession& session);

 private:
  // It waits for an InterpreterReport.
  struct HeldSample {
    std::unique_ptr<DecodedSample> sample;
    Observation observation;  // Of `sample`.
  };

  struct Thread : ObservedThread {
    TickChannel* channel = nullptr;
    CpuLedger ledger;
    bool is_dropping = false;            // Its buffer had no room for its latest tick.
    std::optional<LockStepAudit> audit;  // Set while the plan prefers the CPU timer.
    CapturedSample wait;                 // Where it last blocked. Its words are in `wait_sample`.
    DecodedSample wait_sample;
    std::vector<Address> entry_points;  // Of its interpreter.
    std::vector<HeldSample> held;
    bool holds_vm_frames = false;
  };

  struct PendingTick {
    const signal_safe::TickHeader* header;
    Thread* thread;
  };

  // Opens the queue, and has `begin` called at this place in it.
  void PostStart(std::function<void(Nanoseconds now, const internal::CodeSnapshot&)> begin);
  void RunAndWait(absl::FunctionRef<void(Nanoseconds now)> task);

  void Run();
  // Returns whether there was anything in it.
  bool ProcessBatch();
  Nanoseconds NextBatchTime(bool had_work);
  // Returns the number of events before the first.
  uint64_t TakeBatch();
  void TakeTicksOf(ThreadRecord& record);
  void ReviewSourceOf(ThreadRecord& record, Thread& thread);
  void RefreshLibraries();
  void ForgetExitedThreads();
  void ForgetAllThreads();
  void SaveForFatalSignal();
  void Audit(LockStepAudit& audit, const signal_safe::TickHeader& tick);

  void DeliverOrHold(Thread& thread, const Observation& observation, bool asked_interpreter);
  void ReleaseHeldSamples(Thread& thread, std::span<const ReportedFrame> frames);
  // Delivers the thread's held samples with a mark in place of the interpreter's frames.
  void GiveUpOnReport(Thread& thread);
  // The addresses of a ProfiledVm's frames lose their meaning when its code moves or dies.
  void ReleaseSamplesOfVms();

  void Apply(const CodeCreation& creation);
  void Apply(const CodeMove& move);
  void Apply(const CodeDeletion& deletion);
  void Apply(const std::unique_ptr<CodeExit>& exit);
  void Apply(const std::unique_ptr<RawMarker>& marker);
  void Apply(const ThreadWait& wait);
  void Apply(const CpuReading& reading);
  void Apply(const InterpreterReport& report);
  void Apply(const std::unique_ptr<RawAllocation>& allocation);
  void Apply(const std::vector<AllocationNews>& news);
  void Apply(const HeapLimitEvent& limit);
  void Apply(const ProcessorTask& task) { task(); }
  void Apply(const PendingTick& tick);
  template <typename Deliver>
  void ToCodeSinks(Deliver deliver);
  void UpdateSharedInterval();

  CodeIndex index_;
  bool index_is_filled_ = false;
  NativeUnwinder unwinder_;
  SampleDecoder decoder_{unwinder_};
  DecodedSample sample_;

  std::vector<Session*> sessions_;
  std::vector<HeapSession*> heap_sessions_;
  bool must_forget_threads_ = false;
  Nanoseconds shared_interval_{};
  absl::node_hash_map<const ThreadRecord*, Thread> threads_;

  Nanoseconds batch_time_{};
  Nanoseconds next_cpu_reading_{};
  std::vector<QueuedEvent> events_;
  std::vector<PendingTick> ticks_;
  std::vector<const ThreadRecord*> exited_;

  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace tickvm
