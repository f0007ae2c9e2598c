#include "profiler/sampler/guest.h"

#include <chrono>
#include <utility>

#include "platform/other_threads.h"
#include "profiler/signal/handler.h"

namespace tickvm {

std::unique_ptr<Guest> Guest::Invite(ThreadId id) {
  if (!signal_safe::guest_slots) signal_safe::guest_slots = new signal_safe::GuestSlots;
  for (signal_safe::GuestSlot& slot : *signal_safe::guest_slots.load()) {
    if (slot.id != 0) continue;
    slot.id = id;
    return std::unique_ptr<Guest>(new Guest(slot));
  }
  return nullptr;
}

std::optional<AddressRange> Guest::AskForStack() {
  const ThreadId id = slot_->id;
  if (const Address anchor = slot_->anchor) {
    StopAsking();
    return platform::StackOfThread(id, anchor);
  }
  if (!probe_) {
    probe_ = platform::CpuTimer::Create(id, platform::CpuClockOfThread(id),
                                        signal_safe::kTickSignal, &signal_safe::handler_state);
    if (probe_) platform::SetCpuTimerPeriod(probe_->id(), std::chrono::milliseconds(1));
  }
  return std::nullopt;
}

void Guest::Leave() {
  StopAsking();
  if (signal_safe::GuestSlot* const slot = std::exchange(slot_, nullptr)) {
    slot->id = 0;
    slot->thread = nullptr;
    slot->anchor = 0;
  }
}

}  // namespace tickvm
