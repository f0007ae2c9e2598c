#include "tools/tickvm/event_loop.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "tickvm/annotations.h"
#include "tickvm/inspection.h"
#include "tools/tickvm/waiting.h"

namespace shell {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::string_view kProcessEvents = "internal/process/ending";

absl::StatusOr<Value> WaitAsIdle(Vm& vm, double milliseconds, const Value& descriptors) {
  std::vector<int> watched;
  for (const Value& descriptor : TICKVM_TRY(vm.ToVector(descriptors))) {
    watched.push_back(static_cast<int>(descriptor.AsNumber().value_or(-1)));
  }
  std::vector<int> ready;
  vm.Idle([&] { ready = WaitForInput(watched, Milliseconds(milliseconds)); });
  return vm.NewArray(std::vector<Value>(ready.begin(), ready.end()));
}

}  // namespace

void EventLoop::Bind(Binding& binding) {
  binding.Add("setRunners", [this](const Value& run_ticks, const Value& run_next_task) {
    run_ticks_ = run_ticks;
    run_next_task_ = run_next_task;
  });
  binding.Add("requestTicks", [this] { has_ticks_ = true; });
  binding.Add("enqueueJob", [](Vm& vm, const Value& job) { return vm.EnqueueJob(job); });
  binding.Add("context", [](Vm& vm) { return vm.async_context(); });
  binding.Add("setContext",
              [](Vm& vm, const Value& context) { return vm.set_async_context(context); });
  binding.Add("wait", WaitAsIdle);
  binding.Add("watchSignal", WatchSignal);
  binding.Add("takeSignal", TakeSignal);

  // Times are in milliseconds since the start.
  binding.Add("now",
              [this] { return Milliseconds(std::chrono::steady_clock::now() - start_).count(); });
  binding.Add("timeOrigin", [this] {
    const auto elapsed = std::chrono::steady_clock::now() - start_;
    return Milliseconds(std::chrono::system_clock::now().time_since_epoch() - elapsed).count();
  });
  binding.Add("addMarker", [this](const std::string& name, double start, double end) {
    const auto time_at = [this](double milliseconds) {
      return start_ +
             std::chrono::duration_cast<std::chrono::nanoseconds>(Milliseconds(milliseconds));
    };
    // A script can make up any times. Only those that the run has seen belong in its profile.
    const Milliseconds elapsed = std::chrono::steady_clock::now() - start_;
    if (start >= 0 && start <= end && end <= elapsed.count()) {
      AddMarker(name, time_at(start), time_at(end));
    }
  });
}

absl::Status EventLoop::OfferUncaught(const absl::Status& outcome, const char* origin) {
  const std::optional<Value> error = vm_.Thrown(outcome);
  if (!error || !library_.HasLoaded("process")) return outcome;
  const absl::StatusOr<Value> taken =
      library_.Call(kProcessEvents, "emitUncaught", {*error, TICKVM_TRY(vm_.NewString(origin))});
  listener_failed_ = !taken.ok();
  if (!taken.ok()) return taken.status();
  // The listeners may have caught other exceptions, and the VM knows only its latest.
  return taken->IsTruthy() ? absl::OkStatus() : vm_.Throw(*error);
}

absl::Status EventLoop::ReportRejection(const Value& promise) {
  Value error = promise.promise_result();
  if (promise != module_finished_) {
    if (library_.HasLoaded("process")) {
      const absl::StatusOr<Value> taken =
          library_.Call(kProcessEvents, "emitUnhandledRejection", {error, promise});
      if (!taken.ok() || taken->IsTruthy()) return OfferUncaught(taken.status());
    }
    error = TICKVM_TRY(library_.Call("internal/process/failure", "errorOfRejection", {error}));
  }
  return OfferUncaught(vm_.Throw(error), "unhandledRejection");
}

absl::Status EventLoop::RunTicksAndJobs() {
  for (;;) {
    absl::Status outcome;
    if (has_ticks_) outcome = vm_.Call(run_ticks_).status();
    if (outcome.ok()) {
      has_ticks_ = false;
      outcome = vm_.RunJobs();
    }
    if (!outcome.ok()) {
      TICKVM_TRY(OfferUncaught(outcome));
    } else if (!has_ticks_) {
      const std::optional<Value> rejected = TakeUnhandledPromise(vm_);
      if (!rejected) return absl::OkStatus();
      TICKVM_TRY(ReportRejection(*rejected));
    }
  }
}

absl::StatusOr<bool> EventLoop::RunNextTask() {
  TICKVM_TRY(RunTicksAndJobs());
  if (run_next_task_.IsUndefined()) return false;
  const absl::StatusOr<Value> ran = vm_.Call(run_next_task_);
  TICKVM_TRY(OfferUncaught(ran.status()));
  return !ran.ok() || ran->IsTruthy();
}

absl::Status EventLoop::Run(const Value& module_finished) {
  module_finished_ = module_finished;
  // Node evaluates a module inside a promise job, so the other jobs come before its ticks.
  if (!module_finished.IsUndefined()) TICKVM_TRY(OfferUncaught(vm_.RunJobs()));
  do {
    while (TICKVM_TRY(RunNextTask())) {
    }
    if (!library_.HasLoaded("process")) break;
    TICKVM_TRY(OfferUncaught(library_.Call(kProcessEvents, "emitBeforeExit").status()));
  } while (TICKVM_TRY(RunNextTask()));
  return absl::OkStatus();
}

}  // namespace shell
