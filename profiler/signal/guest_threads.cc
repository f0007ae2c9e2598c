#include "profiler/signal/guest_threads.h"

#include <semaphore.h>

#include "platform/signal_safe.h"
#include "profiler/signal/handler.h"

namespace tickvm::signal_safe {

constinit std::atomic<GuestSlots*> guest_slots = nullptr;

SampledThread* FindThisGuest() noexcept {
  GuestSlots* const slots = guest_slots.load();
  if (!slots) return nullptr;
  const ThreadId id = platform::IdOfThisThread();
  const uintptr_t anchor = platform::StackAnchorOfThisThread();
  for (GuestSlot& slot : *slots) {
    if (slot.id.load() != id) continue;
    uintptr_t known = 0;
    if (slot.anchor.compare_exchange_strong(known, anchor)) sem_post(&handler_state.wake_processor);
    // With another anchor, this thread has inherited the id of one that exited.
    return known == anchor ? slot.thread.load() : nullptr;
  }
  return nullptr;
}

}  // namespace tickvm::signal_safe
