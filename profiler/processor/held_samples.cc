// The part of the TickProcessor that holds samples back until an interpreter has reported its
// frames.

#include <utility>

#include "profiler/processor/stack_weaver.h"
#include "profiler/processor/tick_processor.h"

namespace tickvm {
namespace {

// A minute in one call of a native function, at the default interval.
constexpr size_t kMaxHeldSamples = 60'000;

}  // namespace

void TickProcessor::DeliverOrHold(Thread& thread, const Observation& observation,
                                  bool asked_interpreter) {
  // A thread that blocks while a report is due is still in the frames that the report will have.
  const bool may_be_reported = asked_interpreter || (observation.waited && !thread.held.empty());
  if (may_be_reported &&
      StackWeaver(index_, thread.entry_points).IsInInterpreter(observation.sample)) {
    if (thread.held.size() == kMaxHeldSamples) GiveUpOnReport(thread);
    auto sample = std::make_unique<DecodedSample>(observation.sample);
    const Observation copy{thread,
                           *sample,
                           observation.state,
                           observation.vm,
                           observation.time,
                           observation.cpu,
                           observation.cpu_held_back,
                           observation.waited,
                           observation.source};
    thread.held.push_back({std::move(sample), copy});
    thread.holds_vm_frames |= observation.vm != nullptr;
    return;
  }
  GiveUpOnReport(thread);
  for (Session* session : sessions_) session->Observe(observation, shared_interval_);
}

void TickProcessor::Apply(const InterpreterReport& report) {
  const auto thread = threads_.find(report.thread);
  if (thread != threads_.end()) ReleaseHeldSamples(thread->second, report.frames);
}

void TickProcessor::GiveUpOnReport(Thread& thread) {
  if (thread.held.empty()) return;
  const ReportedFrame gap{kOmittedFrames};
  ReleaseHeldSamples(thread, {&gap, 1});
}

void TickProcessor::ReleaseSamplesOfVms() {
  for (auto& [record, thread] : threads_) {
    if (thread.holds_vm_frames) GiveUpOnReport(thread);
  }
}

void TickProcessor::ReleaseHeldSamples(Thread& thread, std::span<const ReportedFrame> frames) {
  const StackWeaver weaver(index_, thread.entry_points);
  for (const HeldSample& held : thread.held) {
    weaver.Weave(frames, *held.sample);
    for (Session* session : sessions_) session->Observe(held.observation, shared_interval_);
  }
  thread.held.clear();
  thread.holds_vm_frames = false;
}

}  // namespace tickvm
