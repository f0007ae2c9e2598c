// How the handler finds its data on a guest: a thread that is sampled though it never registered.
//
// A registered thread has that in a thread-local variable. Nothing tells when a guest exits, so no
// other thread may touch a guest's variables, and guests look themselves up here instead.

#pragma once

#include <array>
#include <atomic>

#include "tickvm/profiler_types.h"

namespace tickvm::signal_safe {

struct SampledThread;

struct GuestSlot {
  std::atomic<ThreadId> id = 0;  // Zero if the slot is free.
  // Written by the guest's first signal. It tells where the guest's stack is.
  std::atomic<uintptr_t> anchor = 0;
  std::atomic<SampledThread*> thread = nullptr;  // Set once the stack is known.
};

using GuestSlots = std::array<GuestSlot, 4096>;

// Null until a profile asks for all threads, and then never freed.
extern constinit std::atomic<GuestSlots*> guest_slots;

// Null unless the calling thread is a guest that is ready for ticks.
SampledThread* FindThisGuest() noexcept;

}  // namespace tickvm::signal_safe
