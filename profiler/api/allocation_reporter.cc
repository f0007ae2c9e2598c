#include "tickvm/allocation_reporter.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <random>
#include <thread>
#include <utility>

#include "profiler/api/sampling.h"
#include "profiler/events/allocation_demand.h"
#include "profiler/events/capture.h"
#include "profiler/events/event_queue.h"
#include "profiler/events/locks.h"
#include "profiler/signal/handler.h"

namespace tickvm {

struct AllocationReporter::State {
  AllocationDemand::Watcher on_change;
  std::unique_ptr<std::mt19937_64> random{};  // Made when first needed.
};

AllocationReporter::AllocationReporter(const ProfiledVm& vm, std::function<void()> on_change)
    : vm_(vm), state_(std::make_unique<State>(State{std::move(on_change)})) {
  const std::lock_guard lock(profiler_locks.code);
  AllocationDemand::Get().Watch(&state_->on_change);
}

AllocationReporter::~AllocationReporter() {
  const std::lock_guard lock(profiler_locks.code);
  AllocationDemand::Get().Unwatch(&state_->on_change);
}

bool AllocationReporter::Refresh() {
  const uint64_t wanted = AllocationDemand::Get().interval();
  if (wanted != 0 && !state_->random) {
    state_->random =
        std::make_unique<std::mt19937_64>(signal_safe::ReadClock().count() ^ AddressOf(this));
  }
  return std::exchange(interval_, wanted) != wanted;
}

// Exponential distances give every byte the same chance, whatever pattern the program allocates in.
uint64_t AllocationReporter::DrawDistance() {
  std::exponential_distribution<double> distance(1 / static_cast<double>(interval_));
  return static_cast<uint64_t>(distance(*state_->random));
}

uint64_t AllocationReporter::DrawBelow(uint64_t bound) {
  return std::uniform_int_distribution<uint64_t>(0, bound - 1)(*state_->random);
}

AllocationId AllocationReporter::Sampled(uint64_t bytes, bool is_alive,
                                         std::string_view type) const {
  static constinit std::atomic<uint64_t> last_id = 0;
  const auto id = static_cast<AllocationId>(++last_id);
  static constinit thread_local bool has_signal_stack = false;
  if (AllocationDemand::Get().signal_stacks() && !std::exchange(has_signal_stack, true)) {
    EnsureSignalStack();
  }
  auto allocation = std::make_unique<RawAllocation>(RawAllocation{
      .id = id,
      .bytes = bytes,
      .interval = interval_,
      .is_alive = is_alive,
      .type = type,
      .vm = &vm_,
      .words = CaptureThisThread(AllocationDemand::Get().native_frames()).words,
  });
  std::unique_lock lock(profiler_locks.code);
  // At a very short interval a VM can outrun the processing thread. To drop samples would bias the
  // profile, so the VM waits.
  while (EventQueue::Get().IsFullOfStacks()) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    lock.lock();
  }
  EventQueue::Get().PostAllocation(std::move(allocation));
  return id;
}

void AllocationReporter::Tell(std::vector<AllocationNews> news) {
  if (news.empty()) return;
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Post(std::move(news));
}

void AllocationReporter::HeapLimitReached() const {
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Post(HeapLimitEvent{&vm_});
}

}  // namespace tickvm
