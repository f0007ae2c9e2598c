#include "profiler/sampler/wait_watch.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include <atomic>
#include "platform/threads.h"
#include "profiler/events/capture.h"
#include "profiler/events/code_table.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

// A long wait is looked at less often: at this fraction of its length, up to so many intervals.
constexpr int kWaitBackOff = 16;

// Returns nothing if the thread is running.
std::optional<signal_safe::Registers> ReadBlockedRegisters(const ThreadRecord& thread,
                                                           bool clock_stands_still) {
  using Kind = platform::ThreadActivity::Kind;
  platform::ThreadActivity activity = platform::ActivityOf(thread.id);
  if (activity.kind == Kind::kRunning) return std::nullopt;
  if (activity.kind == Kind::kUnknown) {
    if (!clock_stands_still) return std::nullopt;
    // The frames outside the innermost scope can still be had.
    activity.sp = signal_safe::InnermostScope(*thread.state);
    if (activity.sp == 0) activity.sp = thread.stack.end;
  }
  signal_safe::Registers registers;
  registers.pc = activity.pc;
  registers.general[signal_safe::Registers::kSp] = activity.sp;
  return registers;
}

}  // namespace

Nanoseconds WaitWatch::NextLook(Nanoseconds interval) const {
  const Nanoseconds waited =
      blocked_since_ == Nanoseconds::zero() ? Nanoseconds::zero() : last_look_ - blocked_since_;
  const uint64_t intervals = std::min<int64_t>(waited / interval / kWaitBackOff, kWaitBackOff);
  if (intervals < 2) return last_look_ + interval / 2;
  // On a common grid, so that one wakening of the sampler thread serves all long waits.
  const Nanoseconds pause = interval * static_cast<int64_t>(std::bit_floor(intervals));
  return (last_look_ / pause + 1) * pause;
}

void WaitWatch::Look(ThreadRecord& thread, Nanoseconds now) {
  const bool was_blocked = blocked_since_ != Nanoseconds::zero();
  const Nanoseconds duration = now - std::exchange(last_look_, now);
  const Nanoseconds blocked_since = std::exchange(blocked_since_, {});
  if (thread.state->gate.load() != internal::Gate::kClosed) return;

  const Nanoseconds cpu_before = std::exchange(cpu_time_, signal_safe::ReadClock(thread.cpu_clock));
  if (was_blocked && cpu_time_ == cpu_before) {
    blocked_since_ = blocked_since;
    const std::lock_guard lock(profiler_locks.code);
    return EventQueue::Get().Post(ThreadWait{&thread, now, duration, nullptr});
  }

  const auto registers = ReadBlockedRegisters(thread, cpu_time_ == cpu_before);
  if (!registers) return;
  // The lock keeps every VM and Fiber alive, and code in place.
  const std::lock_guard lock(profiler_locks.code);
  // The walk is true only if the thread stood still throughout. The fences keep its plain reads
  // between the readings of the clock.
  std::atomic_thread_fence(std::memory_order_acquire);
  const auto has_run = [&] {
    std::atomic_thread_fence(std::memory_order_acquire);
    return signal_safe::ReadClock(thread.cpu_clock) != cpu_time_;
  };
  // A thread that wakes and switches can leave one fiber's start with another's end. The walk
  // trusts these bounds, so they are checked before it.
  const signal_safe::FiberStacks fibers = signal_safe::CopyFiberStacks(*thread.fibers);
  if ((fibers.current.end != 0 || fibers.previous.end != 0) && has_run()) return;
  auto sample = std::make_unique<CapturedSample>(
      CaptureSample({.thread = thread.state,
                     .stack = thread.stack,
                     .native_frames = signal_safe::handler_state.native_frames.load(),
                     .live_vms = CodeTable::Get().vms(),
                     .fibers = &fibers},
                    *registers));
  if (has_run()) return;
  blocked_since_ = now;
  EventQueue::Get().Post(ThreadWait{&thread, now, duration, std::move(sample)});
}

}  // namespace tickvm
