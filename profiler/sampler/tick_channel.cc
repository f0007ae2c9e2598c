#include "profiler/sampler/tick_channel.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace tickvm {

std::unique_ptr<TickChannel> TickChannel::Create(AddressRange stack) {
  // A frame takes at least two words of the stack, and one of a sample.
  constexpr Address kLeastBytes = Address{4} << 20;
  constexpr Address kMostBytes = Address{64} << 20;
  const auto part_bytes =
      static_cast<size_t>(std::clamp(stack.size() / 2, kLeastBytes, kMostBytes));
  std::optional<platform::MappedMemory> memory = platform::MappedMemory::Map(
      signal_safe::TickBuffer::kParts * part_bytes, platform::Access::kReadWrite);
  if (!memory) return nullptr;
  platform::PreferSmallPages(memory->bytes());
  return std::unique_ptr<TickChannel>(new TickChannel(stack, *std::move(memory)));
}

TickChannel::TickChannel(AddressRange stack, platform::MappedMemory memory)
    : memory_(std::move(memory)),
      thread_(stack, {reinterpret_cast<Address*>(memory_.bytes().data()),
                      memory_.bytes().size() / sizeof(Address)}) {}

signal_safe::SampleWords TickChannel::Expand(const signal_safe::TickHeader& tick) {
  const size_t size = tick.own_words + tick.shared_words;
  if (size > latest_.size()) latest_.insert(latest_.begin(), size, 0);
  const std::span<Address> sample = std::span(latest_).last(size);
  std::copy_n(reinterpret_cast<const Address*>(&tick + 1), tick.own_words, sample.begin());
  return sample;
}

}  // namespace tickvm
