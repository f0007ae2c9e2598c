#include "tools/tickvm/event_loop.h"

#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <string>
#include <thread>

#include "tickvm/status_macros.h"

namespace tickvm::shell {
namespace {

// Timers are outside the heap and its limit. Each takes about 200 bytes.
size_t MaxPendingTimers() {
  constexpr size_t kMaxTimers = 2'000'000;
  constexpr size_t kAddressSpacePerTimer = 2048;
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<size_t>(kMaxTimers, address_space.rlim_cur / kAddressSpacePerTimer);
}

absl::StatusOr<Value> QueueMicrotask(const HostCall& call) {
  TICKVM_TRY(call.vm().EnqueueJob(call[0]));
  return Value();
}

}  // namespace

absl::Status EventLoop::Install() {
  const HostFunction clear = std::bind_front(&EventLoop::ClearTimer, this);
  const std::pair<const char*, HostFunction> functions[] = {
      {"setTimeout", std::bind_front(&EventLoop::SetTimer, this, Schedule::kOnce)},
      {"setInterval", std::bind_front(&EventLoop::SetTimer, this, Schedule::kRepeating)},
      {"setImmediate", std::bind_front(&EventLoop::SetTimer, this, Schedule::kImmediate)},
      {"clearTimeout", clear},
      {"clearInterval", clear},
      {"clearImmediate", clear},
      {"queueMicrotask", QueueMicrotask}};
  for (const auto& [name, function] : functions) {
    TICKVM_TRY(vm_.Set(vm_.global(), name, vm_.NewFunction(name, function)));
  }
  return absl::OkStatus();
}

absl::StatusOr<Value> EventLoop::SetTimer(Schedule schedule, const HostCall& call) {
  if (!call[0].IsFunction()) return absl::InvalidArgumentError("The callback must be a function");
  static const size_t max_timers = MaxPendingTimers();
  if (queue_.size() >= max_timers) {
    return absl::OutOfRangeError("Too many timers: the limit is " + std::to_string(max_timers) +
                                 " pending at once");
  }
  Clock::duration delay{};
  if (schedule != Schedule::kImmediate) {
    double milliseconds = TICKVM_TRY(vm_.ToNumber(call[1]));
    if (!(milliseconds >= 1 && milliseconds <= INT32_MAX)) milliseconds = 1;  // As in Node.
    delay = std::chrono::milliseconds(static_cast<int32_t>(milliseconds));
  }
  Timer timer{call[0], call.arguments(schedule == Schedule::kImmediate ? 1 : 2), std::nullopt};
  if (schedule == Schedule::kRepeating) timer.period = delay;
  Enqueue(TimerId{++timer_count_}, std::move(timer), delay);
  return timer_count_;
}

absl::StatusOr<Value> EventLoop::ClearTimer(const HostCall& call) {
  const double id = call[0].AsNumber().value_or(0);
  if (id >= 1 && id <= static_cast<double>(timer_count_)) {
    const auto entry = by_id_.extract(TimerId{static_cast<uint64_t>(id)});
    if (!entry.empty()) queue_.erase(entry.mapped());
  }
  return Value();
}

void EventLoop::Enqueue(TimerId id, Timer timer, Clock::duration delay) {
  by_id_[id] = queue_.emplace(Clock::now() + delay, std::pair(id, std::move(timer)));
}

absl::Status EventLoop::RunNextTimer() {
  const Queue::node_type next = queue_.extract(queue_.begin());
  const auto& [id, timer] = next.mapped();
  by_id_.erase(id);
  if (Clock::now() < next.key()) vm_.Idle([&] { std::this_thread::sleep_until(next.key()); });
  // Beforehand, so that the callback can clear it.
  if (timer.period) Enqueue(id, timer, *timer.period);
  return vm_.Call(timer.callback, timer.arguments).status();
}

absl::Status EventLoop::Run() {
  for (;;) {
    TICKVM_TRY(vm_.RunJobs());
    TICKVM_TRY(vm_.TakeUnhandledRejection());
    if (queue_.empty()) return absl::OkStatus();
    TICKVM_TRY(RunNextTimer());
  }
}

}  // namespace tickvm::shell
