// A sample as the walker writes it: a run of words, innermost frame first, with no pointer to
// anything else. Periodic ticks, backtraces and markers all use it.
//
// A word with a zero top byte is the address of a frame. Any other starts an item of that Tag,
// and holds the item's operand in its low 56 bits.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "profiler/signal/machine_word.h"
#include "tickvm/profiled_vm.h"
#include "tickvm/profiler_types.h"

namespace tickvm::signal_safe {

using SampleWords = std::span<const Address>;

enum class Tag : uint8_t {
  kFrame,
  // A frame that belongs among the C++ frames of the next stretch. The operand is its place on
  // the stack, and the next word is its address.
  kPlacedFrame,
  // The operand is key size << 8 | value size. Key and value follow, each padded to whole words.
  kLabel,
  // A stretch of C++ frames. The operand holds StretchFlags.
  kStretch,
  // The walk failed here. The operand is a WalkEnd.
  kFailure,
};

enum StretchFlags : Address {
  kCopied = 1,  // A StretchCopy follows, and then the stack's words.
  kHasHostCall = 2,
  kOutermost = 4,  // It reaches to the end of the stack.
  kOnFiber = 8,
};

using VmCode = std::array<AddressRange, VmLayout::kMaxRegions>;

struct StretchCopy {
  Address pc;  // Inside the instruction being executed.
  Address sp;
  Address fp;
  Interruption interruption;
  VmCode vm_code;      // Of the VM that called the stretch, if any.
  Address word_count;  // In Addresses, like every size in a sample.
};
inline constexpr size_t kStretchCopyWords = sizeof(StretchCopy) / sizeof(Address);

inline constexpr int kTagShift = 56;

constexpr Address OperandOf(Address word) { return word & ((Address{1} << kTagShift) - 1); }
constexpr Tag TagOf(Address word) { return static_cast<Tag>(word >> kTagShift); }
constexpr Address Tagged(Tag tag, Address operand) {
  return static_cast<Address>(tag) << kTagShift | OperandOf(operand);
}
constexpr size_t WordsFor(size_t bytes) { return (bytes + sizeof(Address) - 1) / sizeof(Address); }

inline constexpr size_t kCopyBlockWords = 32;
void CopyBlocks(Address* to, const void* from, size_t blocks) noexcept;

// Not memcpy, which sanitizers intercept and would fault for reading the stack's red zones.
inline void CopyWords(Address* to, const void* from, size_t count) {
  using Unaligned [[gnu::may_alias, gnu::aligned(1)]] = Address;
  if (count >= kCopyBlockWords) {
    const size_t last = count - kCopyBlockWords;
    CopyBlocks(to, from, (count - 1) / kCopyBlockWords);
    return CopyBlocks(to + last, static_cast<const Unaligned*>(from) + last, 1);
  }
  for (size_t i = 0; i < count; ++i) {
    to[i] = static_cast<const Unaligned*>(from)[i];
    asm("");  // Keeps the compiler from making a memcpy of the loop.
  }
}

}  // namespace tickvm::signal_safe
