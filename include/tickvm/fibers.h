// Tells the profiler of stacks that the host switches between, as with swapcontext or
// Boost.Context. On a stack that it has not been told of, a sample has only its top frame.

#pragma once

#include <cstddef>
#include <span>

#include "tickvm/profiler_types.h"
#include "tickvm/thread_state.h"

namespace tickvm {

// A fiber has its own labels, named frames and VM entries, which it may hold while it is suspended.
// It may be resumed on any thread, and destroyed once no thread is on it.
class Fiber {
 public:
  // `stack` must outlive this object and be readable throughout, so without its guard page.
  explicit Fiber(std::span<const std::byte> stack)
      : stack_{AddressOf(stack.data()), AddressOf(stack.data()) + stack.size()} {}
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // Call this just before each switch, also the last one of a fiber that is ending. Null is the
  // thread's own stack. It costs a few stores, whether or not a profile is running.
  static void WillSwitchTo(Fiber* next);

 private:
  constexpr Fiber() = default;

  AddressRange stack_;
  // As they were when it was suspended.
  const internal::Scope* top_scope_ = nullptr;
  const ProfiledVm* vm_ = nullptr;
};

}  // namespace tickvm
