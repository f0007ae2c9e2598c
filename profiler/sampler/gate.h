// The handshake that keeps the sampler thread's signals away from calls that may block.
//
// The sampler thread signals only while it holds an open gate, and a thread closes its gate only
// once every signal sent through it has arrived.

#pragma once

#include <sched.h>

#include <atomic>

#include "platform/signals.h"
#include "tickvm/thread_state.h"

namespace tickvm {

// These two are for the gate's own thread, and return whether they changed it.
inline bool OpenGate(std::atomic<internal::Gate>& gate) {
  if (gate.load(std::memory_order_relaxed) != internal::Gate::kClosed) return false;
  gate.store(internal::Gate::kOpen, std::memory_order_release);
  return true;
}

inline bool CloseGate(std::atomic<internal::Gate>& gate) {
  using internal::Gate;
  Gate seen = Gate::kOpen;
  while (!gate.compare_exchange_strong(seen, Gate::kClosed)) {
    if (seen == Gate::kClosed) return false;
    if (seen == Gate::kSignalling) {
      sched_yield();
      seen = Gate::kSignalled;
    }
  }
  if (seen == Gate::kSignalled) platform::AwaitSentSignals();
  return true;
}

// Calls `send` unless the gate is closed, and returns whether it did.
template <typename Send>
bool SignalThroughGate(std::atomic<internal::Gate>& gate, Send send) {
  using internal::Gate;
  Gate seen = gate.load();
  if (seen == Gate::kClosed || !gate.compare_exchange_strong(seen, Gate::kSignalling)) return false;
  send();
  gate.store(Gate::kSignalled);
  return true;
}

}  // namespace tickvm
