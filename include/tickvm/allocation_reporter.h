// All that a VM tells the profiler about its allocations. Hosts use tickvm/heap_profiler.h.
//
// The VM picks bytes at random, DrawDistance() apart, and reports each allocation that holds a
// picked byte. It then follows the object weakly, and reports what its collections find out.
//
// Only the thread that runs the VM uses its reporter.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profiler_types.h"

namespace tickvm {

class ProfiledVm;

// Unique in the process.
enum class AllocationId : uint64_t {};

// What has been learned of a sampled object.
struct AllocationNews {
  AllocationId id{};
  bool is_alive = false;  // Once this is false, there is no more news of it.
  std::string type{};     // Empty if it was told before.
};

class AllocationReporter {
 public:
  // `on_change` asks the VM to call Refresh() soon. It is called on any thread, with a lock of the
  // profiler's held.
  AllocationReporter(const ProfiledVm& vm, std::function<void()> on_change);
  AllocationReporter(const AllocationReporter&) = delete;
  AllocationReporter& operator=(const AllocationReporter&) = delete;
  ~AllocationReporter();

  // Takes up the interval that the running profiles need. Returns whether it has changed, and so
  // whether distances must be drawn again.
  bool Refresh();
  bool is_sampling() const { return interval_ != 0; }

  // How many bytes to pass over before the next one is picked. Only while sampling.
  uint64_t DrawDistance();
  // Uniform from zero to below `bound`. Only while sampling.
  uint64_t DrawBelow(uint64_t bound);

  // Takes the stack and the labels. An object that is not `is_alive` yet counts as alive once there
  // is news that it is. `type` is a literal, or empty until the news tells it.
  AllocationId Sampled(uint64_t bytes, bool is_alive, std::string_view type = {}) const;
  static void Tell(std::vector<AllocationNews> news);
  // Call it before the stack is unwound, while all that filled the heap is still alive.
  void HeapLimitReached() const;

 private:
  struct State;

  const ProfiledVm& vm_;
  uint64_t interval_ = 0;
  std::unique_ptr<State> state_;
};

}  // namespace tickvm
