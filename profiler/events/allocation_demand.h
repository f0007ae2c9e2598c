// What the running allocation profiles ask of the VMs between them.
//
// Guarded by ProfilerLocks::code, but for the getters.

#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "profiler/signal/safe_stack_iterator.h"

namespace tickvm {

class AllocationDemand {
 public:
  using Watcher = std::function<void()>;

  static AllocationDemand& Get() {
    static AllocationDemand* const demand = new AllocationDemand;
    return *demand;
  }

  // The shortest of any profile, or zero if none is running.
  uint64_t interval() const { return interval_.load(); }
  signal_safe::NativeFrames native_frames() const { return native_frames_.load(); }
  // Whether some profile is to survive the overflow of a stack.
  bool signal_stacks() const { return signal_stacks_.load(); }

  void Set(uint64_t interval, signal_safe::NativeFrames native_frames, bool signal_stacks) {
    signal_stacks_ = signal_stacks;
    native_frames_ = native_frames;
    if (interval_.exchange(interval) == interval) return;
    for (const Watcher* watcher : watchers_) (*watcher)();
  }

  void Watch(const Watcher* watcher) { watchers_.push_back(watcher); }
  void Unwatch(const Watcher* watcher) { std::erase(watchers_, watcher); }

 private:
  std::atomic<uint64_t> interval_ = 0;
  std::atomic<signal_safe::NativeFrames> native_frames_ = signal_safe::NativeFrames::kNone;
  std::atomic<bool> signal_stacks_ = false;
  std::vector<const Watcher*> watchers_;
};

}  // namespace tickvm
