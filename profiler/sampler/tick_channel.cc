#include "profiler/sampler/tick_channel.h"

#include <sys/mman.h>

#include <algorithm>

namespace tickvm {

std::unique_ptr<TickChannel> TickChannel::Create(AddressRange stack) {
  // A frame takes at least two words of the stack, and one of a sample.
  constexpr size_t kLeastBytes = size_t{4} << 20;
  constexpr size_t kMostBytes = size_t{64} << 20;
  const size_t words = signal_safe::TickBuffer::kParts *
                       signal_safe::WordsFor(std::clamp(stack.size() / 2, kLeastBytes, kMostBytes));
  void* const memory = mmap(nullptr, words * sizeof(Address), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, words * sizeof(Address), MADV_NOHUGEPAGE);  // Little of it is ever touched.
  return std::unique_ptr<TickChannel>(
      new TickChannel(stack, {static_cast<Address*>(memory), words}));
}

TickChannel::~TickChannel() { munmap(memory_.data(), memory_.size_bytes()); }

signal_safe::SampleWords TickChannel::Expand(const signal_safe::TickHeader& tick) {
  const size_t size = tick.own_words + tick.shared_words;
  if (size > latest_.size()) latest_.insert(latest_.begin(), size, 0);
  const std::span<Address> sample = std::span(latest_).last(size);
  std::copy_n(reinterpret_cast<const Address*>(&tick + 1), tick.own_words, sample.begin());
  return sample;
}

}  // namespace tickvm
