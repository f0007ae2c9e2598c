// Carries ticks from one thread's signal handler to the processing thread.
//
// It has two halves. The handler appends to one while the processing thread reads the other, and
// each batch swaps them. Unlike a ring, this touches only as many pages as one batch needs.
//
// Invariants:
//  - A tick stores only the words that differ from the previous tick's, so a deep stack costs
//    its changing top. The reader must therefore see every tick, in order.
//  - A tick that does not fit leaves only a flag on the next one that does.
//  - The handler publishes a tick by advancing the position, and the reader gives up a half by
//    swapping it. Both are read-modify-writes that order the words before them.

#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

#include "profiler/signal/sample_words.h"
#include "tickvm/signal_source.h"
#include "tickvm/thread_state.h"

namespace tickvm::signal_safe {

enum class TickKind : uint8_t {
  kPeriodic,
  kBlindSpot,  // Taken where the periodic source cannot reach.
};

struct TickHeader {
  uint64_t events_before;  // How many events had been issued.
  std::chrono::nanoseconds time;
  std::chrono::nanoseconds cpu_time;
  std::chrono::nanoseconds period;  // The time that its source let pass for this tick.
  const ProfiledVm* vm;             // To compare only.
  uint32_t own_words = 0;           // These follow the header.
  uint32_t shared_words = 0;        // The sample goes on with so many from the end of the last.
  bool follows_drop = false;        // The tick before it did not fit.
  SignalSource source;
  TickKind kind;
  VmState state;
  bool asked_interpreter = false;  // An InterpreterReport should follow.
};
inline constexpr size_t kTickHeaderWords = sizeof(TickHeader) / sizeof(Address);

class TickBuffer {
 public:
  // Two halves, and room for the current sample and the previous one.
  static constexpr size_t kParts = 4;

  explicit TickBuffer(std::span<Address> memory) noexcept;

  // For the handler: write a sample here, then commit it. Commit returns whether the reader
  // should hurry.
  std::span<Address> scratch() const { return {current_, part_words_}; }
  bool Commit(TickHeader header, size_t sample_words) noexcept;

  // For the reader. The ticks are valid until the next call.
  std::span<const Address> TakeTicks() noexcept;
  // Whether the latest tick did not fit.
  bool is_dropping() const { return dropping_.load(std::memory_order_relaxed); }
  // For a new profile, whose first tick follows no loss of its own.
  void ForgetDrop() { dropping_.store(false, std::memory_order_relaxed); }

 private:
  static constexpr size_t kSecondHalf = ~(~size_t{0} >> 1);

  Address* Half(size_t position) const {
    return memory_ + (position & kSecondHalf ? part_words_ : 0);
  }

  Address* const memory_;
  const size_t part_words_;
  Address* current_;
  Address* previous_;
  size_t previous_words_ = 0;
  std::atomic<bool> dropping_ = false;
  std::atomic<size_t> position_ = 0;  // The half being written, and the words in it.
};

}  // namespace tickvm::signal_safe
