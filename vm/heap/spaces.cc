#include "vm/heap/spaces.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "platform/memory.h"
#include "vm/heap/isolate.h"
#include "vm/heap/vm_range.h"

namespace tickvm::js {
namespace {

// The scavenger copies in blocks, and so reads and writes a little past the last cell.
constexpr size_t kSpaceEndMargin = 4096;
// The smallest nursery ends where huge pages begin.
constexpr size_t kNurseryOffset = kIsolateRoom;
constexpr size_t kMinNurserySize = kMiB - kSpaceEndMargin;
constexpr size_t kMaxNurserySize = 16 * kMiB;
static_assert(sizeof(Isolate) <= kNurseryOffset);

// About a millisecond of copying.
constexpr size_t kSurvivorBudget = kMiB;
// How far the limit moves while a collection waits for a safepoint.
constexpr size_t kOverdraftStep = 64 << 10;
// Each collection under stress starts the nursery further on, until it is this far.
constexpr size_t kStressRotation = 4 * kMiB;
constexpr size_t kRememberedSlotCapacity = 64 << 10;

// As a header it has no valid type, and as a pointer it is not canonical.
void Poison(MemoryRange range) { std::memset(range.start, 0xDB, range.size); }

std::byte* BaseOf(Isolate& vm) { return reinterpret_cast<std::byte*>(&vm); }

}  // namespace

Nursery::Nursery(Isolate& vm)
    : vm_(vm),
      memory_(BaseOf(vm) + kNurseryOffset, kOldSpaceOffset - kNurseryOffset),
      start_(memory_.origin()),
      capacity_(kMinNurserySize),
      max_capacity_(kMaxNurserySize) {
  vm.allocation_top = start_;
  SetLimit(start_ + capacity_);
}

// Under stress, every allocation is past the limit.
void Nursery::SetLimit(std::byte* limit) {
  limit_ = vm_.options().gc_stress ? vm_.allocation_top : limit;
  memory_.Ensure(limit_ - memory_.origin() + kSpaceEndMargin);
  SetPickedByte(picked_byte_);
}

void Nursery::SetPickedByte(Address byte) {
  picked_byte_ = byte;
  vm_.allocation_limit = limit_ - (AddressOf(limit_) - std::min(AddressOf(limit_), byte));
}

bool Nursery::HasRoomFor(size_t bytes) const { return vm_.allocation_top + bytes <= limit_; }

MemoryRange Nursery::used() const {
  return {start_, static_cast<size_t>(vm_.allocation_top - start_)};
}

void* Nursery::Allocate(size_t bytes) {
  std::byte* const cell = vm_.allocation_top;
  vm_.allocation_top += bytes;
  if (vm_.allocation_top <= limit_) return cell;
  SetLimit(vm_.allocation_top + kOverdraftStep);
  vm_.RequestInterrupt(kCollectNursery);
  return cell;
}

void* Nursery::AllocateLarge(size_t bytes) {
  SetLimit(std::max(limit_, vm_.allocation_top) + bytes);
  large_bytes_ += bytes;
  if (large_bytes_ > large_allowance_) vm_.RequestInterrupt(kCollectNursery);
  return Allocate(bytes);
}

void Nursery::Reset(size_t survived_bytes, size_t root_count) {
  const MemoryRange left = used();
  total_allocated_ += left.size;
  total_survived_ += survived_bytes;
  large_bytes_ = 0;
  if (vm_.options().gc_stress) {
    Poison(left);
    start_ = left.end() < memory_.origin() + kStressRotation ? left.end() : memory_.origin();
  } else {
    Resize(survived_bytes, root_count);
    memory_.Trim(kMaxNurserySize + kOverdraftStep + large_allowance_ + large_allowance_ / 4);
  }
  if (picked_byte_ != kNoPickedByte) picked_byte_ += AddressOf(start_) - AddressOf(left.end());
  vm_.allocation_top = start_;
  SetLimit(start_ + std::min(capacity_, max_capacity_));
}

void Nursery::SetMaxCapacity(size_t bytes) {
  max_capacity_ = bytes;
  SetLimit(std::min(start_ + capacity_, vm_.allocation_top + bytes));
}

void Nursery::Release() {
  VM_DCHECK(used().size == 0);
  capacity_ = kMinNurserySize;
  memory_.Release(0);
  SetLimit(start_ + std::min(capacity_, max_capacity_));
}

double Nursery::TakeSurvivalRate() {
  const size_t allocated = std::max<size_t>(std::exchange(total_allocated_, 0), 1);
  return static_cast<double>(std::exchange(total_survived_, 0)) / static_cast<double>(allocated);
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
  capacity_ = std::max(kMinNurserySize, std::min({capacity_, max_capacity_, kMaxNurserySize}));
}

OldSpace::OldSpace(Isolate& vm) : top_(BaseOf(vm) + kOldSpaceOffset) {
  const size_t size = vm.options().gc_stress ? kOldSpaceSize / 2 : kOldSpaceSize;
  memory_ = std::make_unique<Mapping>(top_, size);
  if (vm.options().gc_stress) other_half_ = std::make_unique<Mapping>(top_ + size, size);
}

std::byte* OldSpace::TopWithRoomFor(size_t bytes) {
  memory_->Ensure(used().size + bytes + kSpaceEndMargin);
  return top_;
}

MemoryRange OldSpace::CompactionTarget(size_t live_bytes) {
  Mapping& target = other_half_ ? *other_half_ : *memory_;
  target.Ensure(live_bytes);
  return {target.origin(), live_bytes};
}

void OldSpace::FinishCompaction(MemoryRange live) {
  if (other_half_) {
    Poison(used());
    std::swap(memory_, other_half_);
  }
  top_ = live.end();
}

RememberedSlots::RememberedSlots(IsolateData& vm) : vm_(vm) {
  Replace(kRememberedSlotCapacity, {});
}

void RememberedSlots::Replace(size_t capacity, std::span<Value* const> kept) {
  auto buffer = std::make_unique_for_overwrite<Value*[]>(capacity);
  buffer[0] = nullptr;
  vm_.remembered_top = std::copy(kept.begin(), kept.end(), &buffer[1]);
  // Generated code may append before it looks at the limit.
  vm_.remembered_limit = buffer.get() + capacity - 1;
  buffer_ = std::move(buffer);
  capacity_ = capacity;
}

void RememberedSlots::Grow() {
  // The buffer's second half is for the stores that come before the next safepoint.
  if (slots().size() + 3 >= capacity_) return Replace(2 * capacity_, slots());
  vm_.remembered_limit = buffer_.get() + capacity_ - 1;
}

void RememberedSlots::Clear() {
  if (capacity_ > kRememberedSlotCapacity) Replace(kRememberedSlotCapacity, {});
  vm_.remembered_top = &buffer_[1];
  vm_.remembered_limit = buffer_.get() + capacity_ / 2;
}

void RememberedSlots::Release() {
  platform::DiscardPages(std::as_writable_bytes(std::span(buffer_.get(), capacity_)));
}

Spaces::Spaces(Isolate& vm)
    : nursery(vm), old(vm), pinned(BaseOf(vm)), sampler(vm, nursery), remembered_slots(vm) {}

}  // namespace tickvm::js
