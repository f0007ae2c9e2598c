#include "tickvm/thread_state.h"

#include "profiler/signal/fiber_stacks.h"

namespace tickvm::internal {

constinit thread_local ThreadState this_thread;

}  // namespace tickvm::internal

constinit thread_local tickvm::signal_safe::FiberStacks tickvm::signal_safe::this_fiber_stacks;
