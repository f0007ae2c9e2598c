#include "profiler/signal/tick_buffer.h"

#include <algorithm>
#include <utility>

namespace tickvm::signal_safe {
namespace {

// A batch of this many words still fits the cache, and leaves ample room if the reader is slow.
constexpr size_t kHurryWords = 64 * 1024;

size_t CommonSuffix(SampleWords a, SampleWords b) {
  const size_t most = std::min(a.size(), b.size());
  const Address* const a_end = a.data() + a.size();
  const Address* const b_end = b.data() + b.size();
  size_t count = 0;
  for (; count + 4 <= most; count += 4) {
    const Address *x = a_end - count - 4, *y = b_end - count - 4;
    if ((x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3])) break;
  }
  while (count < most && *(a_end - count - 1) == *(b_end - count - 1)) ++count;
  return count;
}

}  // namespace

TickBuffer::TickBuffer(std::span<Address> memory) noexcept
    : memory_(memory.data()),
      part_words_(memory.size() / kParts),
      current_(memory_ + 2 * part_words_),
      previous_(memory_ + 3 * part_words_) {}

bool TickBuffer::Commit(TickHeader header, size_t sample_words) noexcept {
  header.shared_words = CommonSuffix({current_, sample_words}, {previous_, previous_words_});
  header.own_words = sample_words - header.shared_words;
  header.follows_drop = is_dropping();
  const size_t words = kTickHeaderWords + header.own_words;

  size_t position = position_.load(std::memory_order_acquire);
  size_t used;
  do {  // Runs again if the reader swapped the halves meanwhile.
    used = position & ~kSecondHalf;
    if (used + words > part_words_) {
      dropping_.store(true, std::memory_order_relaxed);
      return false;
    }
    Address* const tick = Half(position) + used;
    CopyWords(tick, &header, kTickHeaderWords);
    CopyWords(tick + kTickHeaderWords, current_, header.own_words);
  } while (!position_.compare_exchange_strong(position, position + words));

  dropping_.store(false, std::memory_order_relaxed);
  std::swap(current_, previous_);
  previous_words_ = sample_words;
  return used < kHurryWords && used + words >= kHurryWords;
}

std::span<const Address> TickBuffer::TakeTicks() noexcept {
  const size_t other_half = ~position_.load(std::memory_order_relaxed) & kSecondHalf;
  const size_t position = position_.exchange(other_half);
  return {Half(position), position & ~kSecondHalf};
}

}  // namespace tickvm::signal_safe
