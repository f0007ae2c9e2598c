#include "vm/heap/spaces.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "vm/isolate.h"

namespace tickvm::js {
namespace {

constexpr size_t kHugePageSize = 2 * kMiB;
// The smallest nursery ends where huge pages begin, so a short script never pays for one.
constexpr size_t kNurseryOffset = kMiB;
constexpr size_t kMinNurserySize = kMiB;
constexpr size_t kMaxNurserySize = 16 * kMiB;
constexpr size_t kSmallPagedOldSpaceSize = 2 * kMiB;
static_assert(sizeof(Isolate) <= kNurseryOffset);

// About a millisecond of copying.
constexpr size_t kSurvivorBudget = kMiB;
// How far the limit moves while a collection waits for a safepoint.
constexpr size_t kOverdraftStep = 64 << 10;
// Each collection under stress starts the nursery further on, until it is this far.
constexpr size_t kStressRotation = 4 * kMiB;
constexpr size_t kRememberedSlotCapacity = 64 << 10;
// The scavenger copies in blocks, and so reads and writes a little past the last cell.
constexpr size_t kSpaceEndMargin = 4096;

// As a header it has no valid type, and as a pointer it is not canonical.
void Poison(MemoryRange range) { std::memset(range.start, 0xDB, range.size); }

std::byte* BaseOf(Isolate& vm) { return reinterpret_cast<std::byte*>(&vm); }

}  // namespace

Nursery::Nursery(Isolate& vm)
    : vm_(vm), base_(BaseOf(vm) + kNurseryOffset), start_(base_), capacity_(kMinNurserySize) {
  madvise(BaseOf(vm) + kHugePageSize, kOldSpaceOffset - kHugePageSize, MADV_HUGEPAGE);
  vm.allocation_top = start_;
  vm.allocation_limit = vm.options().gc_stress ? start_ : start_ + capacity_;
}

MemoryRange Nursery::used() const {
  return {start_, static_cast<size_t>(vm_.allocation_top - start_)};
}

void* Nursery::AllocatePastLimit(size_t bytes) {
  std::byte* const cell = vm_.allocation_top;
  vm_.allocation_top += bytes;
  vm_.allocation_limit = vm_.allocation_top + (vm_.options().gc_stress ? 0 : kOverdraftStep);
  if (vm_.allocation_limit > BaseOf(vm_) + kOldSpaceOffset - kSpaceEndMargin) {
    VM_FATAL("out of memory: 4 GiB were allocated with no safepoint");
  }
  vm_.RequestInterrupt(kCollectNursery);
  return cell;
}

void Nursery::Reset(size_t survived_bytes, size_t root_count) {
  const MemoryRange left = used();
  if (vm_.options().gc_stress) {
    Poison(left);
    start_ = left.end() < base_ + kStressRotation ? left.end() : base_;
    vm_.allocation_top = vm_.allocation_limit = start_;
    return;
  }
  constexpr size_t kKept = kMaxNurserySize + kHugePageSize - kNurseryOffset;
  if (left.size > kKept) madvise(base_ + kKept, left.size - kKept, MADV_DONTNEED);
  Resize(survived_bytes, root_count);
  vm_.allocation_top = start_;
  vm_.allocation_limit = start_ + capacity_;
}

// A small nursery stays in the cache, and a large one gives cells time to die. So it grows only
// while collections cost something, and shrinks when they take too long.
void Nursery::Resize(size_t survived_bytes, size_t root_count) {
  const size_t work = survived_bytes + root_count * kWordSize;
  if (survived_bytes > kSurvivorBudget) {
    capacity_ = std::min(capacity_, used().size) * kSurvivorBudget / survived_bytes;
  } else if (work > capacity_ / 256 && survived_bytes < kSurvivorBudget / 2) {
    capacity_ *= 2;
  } else if (work < capacity_ / 2048) {
    capacity_ /= 2;
  }
  capacity_ = std::clamp(capacity_, kMinNurserySize, kMaxNurserySize);
}

OldSpace::OldSpace(Isolate& vm)
    : stress_(vm.options().gc_stress),
      base_(BaseOf(vm) + kOldSpaceOffset),
      start_(base_),
      top_(base_) {
  madvise(base_ + kSmallPagedOldSpaceSize, kOldSpaceSize - kSmallPagedOldSpaceSize, MADV_HUGEPAGE);
}

std::byte* OldSpace::TopWithRoomFor(size_t bytes) const {
  if (used().size + bytes + kSpaceEndMargin > capacity()) {
    VM_FATAL("out of memory: the old space is full");
  }
  return top_;
}

std::byte* OldSpace::CompactionTarget() const {
  return stress_ && start_ == base_ ? base_ + capacity() : base_;
}

void OldSpace::FinishCompaction(MemoryRange live) {
  if (stress_) Poison(used());
  touched_bytes_ = std::max(touched_bytes_, used().size);
  start_ = live.start;
  top_ = live.end();
}

void OldSpace::Trim(size_t bytes) {
  const size_t kept = (bytes + kHugePageSize - 1) & ~(kHugePageSize - 1);
  if (touched_bytes_ <= kept) return;
  madvise(start_ + kept, touched_bytes_ - kept, MADV_DONTNEED);
  touched_bytes_ = kept;
}

RememberedSlots::RememberedSlots(IsolateData& vm) : vm_(vm) {
  Replace(kRememberedSlotCapacity, {});
}

void RememberedSlots::Replace(size_t capacity, std::span<Value* const> kept) {
  auto buffer = std::make_unique_for_overwrite<Value*[]>(capacity);
  vm_.remembered_top = std::copy(kept.begin(), kept.end(), buffer.get());
  // Generated code may append before it looks at the limit.
  vm_.remembered_limit = buffer.get() + capacity - 1;
  buffer_ = std::move(buffer);
  capacity_ = capacity;
}

void RememberedSlots::Grow() {
  // The buffer's second half is for the stores that come before the next safepoint.
  if (slots().size() + 2 >= capacity_) return Replace(2 * capacity_, slots());
  vm_.remembered_limit = buffer_.get() + capacity_ - 1;
}

void RememberedSlots::Clear() {
  if (capacity_ > kRememberedSlotCapacity) Replace(kRememberedSlotCapacity, {});
  vm_.remembered_top = buffer_.get();
  vm_.remembered_limit = buffer_.get() + capacity_ / 2;
}

Spaces::Spaces(Isolate& vm) : nursery(vm), old(vm), pinned(BaseOf(vm)), remembered_slots(vm) {}

}  // namespace tickvm::js
