// Timers and `queueMicrotask`, and the loop that serves them after the script's first run.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tickvm/vm.h"

namespace tickvm::shell {

class EventLoop {
 public:
  explicit EventLoop(Vm& vm) : vm_(vm) {}

  absl::Status Install();
  // Until nothing is left to do, something throws, or a rejection is left unhandled.
  absl::Status Run();

 private:
  using Clock = std::chrono::steady_clock;
  enum class TimerId : uint64_t {};
  enum class Schedule : uint8_t { kImmediate, kOnce, kRepeating };

  struct Timer {
    Value callback;
    std::vector<Value> arguments;
    std::optional<Clock::duration> period;
  };
  // Of two timers that are due at the same time, the older is first.
  using Queue = std::multimap<Clock::time_point, std::pair<TimerId, Timer>>;

  absl::StatusOr<Value> SetTimer(Schedule schedule, const HostCall& call);
  absl::StatusOr<Value> ClearTimer(const HostCall& call);
  void Enqueue(TimerId id, Timer timer, Clock::duration delay);
  absl::Status RunNextTimer();

  Vm& vm_;
  Queue queue_;
  std::unordered_map<TimerId, Queue::iterator> by_id_;
  uint64_t timer_count_ = 0;
};

}  // namespace tickvm::shell
