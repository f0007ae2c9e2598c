#include "tickvm/fibers.h"

#include <mutex>
#include <utility>

#include "profiler/events/locks.h"
#include "profiler/signal/fiber_stacks.h"

namespace tickvm {
namespace {

// A signal between any two of the stores finds the range whole or empty.
void ReplaceRange(AddressRange& range, AddressRange value) {
  range.end = 0;
  internal::SignalFence();
  range.start = value.start;
  internal::SignalFence();
  range.end = value.end;
  internal::SignalFence();
}

}  // namespace

Fiber::~Fiber() {
  // The sampler thread may still be walking the stack, if it found a thread blocked there.
  const std::lock_guard lock(profiler_locks.code);
}

// Never inlined: the caller may wake on another thread, and must not keep this one's addresses.
[[gnu::noinline]] void Fiber::WillSwitchTo(Fiber* next) {
  static constinit thread_local Fiber own_stack;
  static constinit thread_local Fiber* running = nullptr;
  Fiber& from = running ? *running : own_stack;
  const Fiber& to = next ? *next : own_stack;
  running = next;

  ReplaceRange(signal_safe::this_fiber_stacks.previous, from.stack_);
  ReplaceRange(signal_safe::this_fiber_stacks.current, to.stack_);
  internal::ThreadState& thread = internal::this_thread;
  from.top_scope_ = thread.top_scope;
  from.vm_ = thread.vm;
  thread.top_scope = to.top_scope_;
  thread.vm = to.vm_;
}

}  // namespace tickvm
