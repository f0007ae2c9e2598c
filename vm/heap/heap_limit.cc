#include "vm/heap/heap_limit.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "platform/memory.h"
#include "vm/base/layout.h"
#include "vm/heap/mapping.h"

namespace tickvm::js {
namespace {

// The rest of the old space is for what is allocated between reaching the limit and a safepoint.
constexpr size_t kLargestHeapLimit = 5 * kGiB;
// Enough for each space to grow a step, and for the error to be reported.
constexpr size_t kLeastAddressSpace = 16 * kMiB;
// Enough for the shapes and caches that a short script needs.
constexpr size_t kLeastAllowance = 2 << 10;

// A growing array needs its old and new storage at once, and the process needs room of its own.
size_t LargestHeapUnderCap() {
  constexpr size_t kProcessBytes = 256 * kMiB;
  constexpr size_t kLeastRoom = 32 * kMiB;
  const size_t cap = platform::AddressSpaceCap().value_or(SIZE_MAX);
  return (std::max(cap, kProcessBytes + kLeastRoom) - kProcessBytes) / 4;
}

size_t Excess(size_t amount, size_t threshold) { return amount - std::min(amount, threshold); }

}  // namespace

HeapLimit::HeapLimit(size_t requested_bytes)
    : stated_bytes_(std::min({requested_bytes, kLargestHeapLimit, LargestHeapUnderCap()})),
      bytes_(stated_bytes_) {
  Check(/*live=*/0, /*temporary=*/0);
}

bool HeapLimit::IsAddressSpaceSpent() {
  return platform::AddressSpaceLeft().value_or(SIZE_MAX) < kLeastAddressSpace;
}

bool HeapLimit::Check(size_t live, size_t temporary) {
  // The host and other VMs draw on the same address space, so it is measured each time.
  const size_t left = platform::AddressSpaceLeft().value_or(SIZE_MAX);
  bytes_ = std::min(stated_bytes_, left < kLeastAddressSpace ? Excess(live, 1) : live + left / 3);
  if (live <= bytes_) overrun_.reset();
  if (!overrun_) {
    // Close to the limit, overshooting it a little is better than collecting all the time.
    room_ = std::min(std::max(Excess(bytes_, live), bytes_ / 16), left / 3);
    return live <= bytes_;
  }
  // A call that passes one check after another is trusted for longer each time.
  room_ = std::min(room_ + room_ / 4, std::max(bytes_ / 16, kLeastAllowance));
  return live - std::min(temporary, bytes_ / 2) <= overrun_->bound;
}

size_t HeapLimit::Allowance() const {
  const size_t spent = Excess(overrun_->live_at_last_failure, overrun_->live_at_start);
  return std::max(Excess(bytes_ / 16, spent) / 16, kLeastAllowance);
}

bool HeapLimit::BeginCall(size_t used) {
  room_ = Allowance();
  overrun_->bound = std::min(used + room_, Ceiling());
  return used <= Ceiling();
}

void HeapLimit::Excuse(size_t bytes) {
  overrun_->bound = std::min(overrun_->bound + bytes, Ceiling());
}

void HeapLimit::Charge(size_t bytes) {
  overrun_->bound = Excess(overrun_->bound, bytes);
  overrun_->charged_since_failure += bytes;
}

bool HeapLimit::ExceedsAllowance(size_t live) const {
  return live + overrun_->charged_since_failure > overrun_->live_at_last_failure + Allowance();
}

// A call that cannot have kept too much may yet have freed memory, but most do not.
bool HeapLimit::IsWorthChecking(size_t used) {
  return std::has_single_bit(++overrun_->calls_since_failure) || ExceedsAllowance(used);
}

bool HeapLimit::EndCall(size_t live, bool failed) {
  if (live <= bytes_) return false;
  if (!overrun_) overrun_ = {live, live, live};
  const bool kept_too_much = ExceedsAllowance(live);
  if (failed || kept_too_much) overrun_ = {overrun_->live_at_start, live, live};
  // What the host itself does until the next call has an allowance too.
  room_ = Allowance();
  overrun_->bound = live + room_;
  return kept_too_much;
}

}  // namespace tickvm::js
