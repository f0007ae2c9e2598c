// The stacks besides its own on which a thread may be found. Only the thread itself writes them.

#pragma once

#include "tickvm/profiler_types.h"

namespace tickvm::signal_safe {

// A switch is announced before it happens, so for a moment the thread is still on `previous`.
struct FiberStacks {
  AddressRange current;
  AddressRange previous;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local FiberStacks this_fiber_stacks;

}  // namespace tickvm::signal_safe
