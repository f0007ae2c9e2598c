// Runs what the main script left to do: ticks, promise jobs, and the callbacks that
// js/internal/loop.js has. That file is loaded only by a script that schedules something.
#pragma once

#include <chrono>

#include "tools/tickvm/library.h"

namespace shell {

class EventLoop {
 public:
  explicit EventLoop(Library& library) : library_(library), vm_(library.vm()) {}

  void Bind(Binding& binding);

  // Runs until nothing is left to do, or until an error that no listener of `process` takes.
  // `module_finished` is the promise of the main script, if that is an ES module.
  absl::Status Run(const Value& module_finished);
  // Gives `outcome` back, unless it is an exception and a listener of `process` takes it.
  absl::Status OfferUncaught(const absl::Status& outcome, const char* origin = "uncaughtException");

  // Whether the run ended because such a listener itself threw.
  bool listener_failed() const { return listener_failed_; }

 private:
  absl::Status RunTicksAndJobs();
  absl::Status ReportRejection(const Value& promise);
  absl::StatusOr<bool> RunNextTask();

  Library& library_;
  Vm& vm_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Value run_ticks_;
  Value run_next_task_;
  Value module_finished_;
  bool has_ticks_ = false;
  bool listener_failed_ = false;
};

}  // namespace shell
