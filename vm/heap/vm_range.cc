#include "vm/heap/vm_range.h"

#include <absl/strings/str_cat.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "platform/memory.h"
#include "vm/base/layout.h"

namespace tickvm::js {
namespace {

constexpr size_t kVmRangeSize = kPinnedSpaceSize + kOldSpaceOffset + kOldSpaceSize;

// Ranges are numbered by their Isolate's address. The first lies above any integer that a cell
// holds, and the last ends a 47-bit address space. In a smaller one the later ranges cannot be
// mapped, which leaves about 26 in 39 bits.
constexpr size_t kFirstRange = 4;
constexpr size_t kRangeCount = (size_t{1} << 47) / kIsolateAlignment;

enum class RangeUse : uint8_t { kFree, kUnreserved, kReserved };
std::array<std::atomic<RangeUse>, kRangeCount> range_uses;
std::atomic<size_t> claimed_range_count = 0;

std::atomic<RangeUse>& UseOfRange(const std::byte* address) {
  return range_uses[reinterpret_cast<uintptr_t>(&IsolateOf(address)) / kIsolateAlignment];
}

// What a claim maps, and so what its release unmaps.
std::span<std::byte> ClaimedPart(std::byte* isolate, RangeUse use) {
  if (use == RangeUse::kUnreserved) return {isolate, kIsolateRoom};
  return {isolate - kPinnedSpaceSize, kVmRangeSize};
}

bool TryClaimRange(std::byte* isolate, RangeUse use) {
  RangeUse expected = RangeUse::kFree;
  if (!UseOfRange(isolate).compare_exchange_strong(expected, use)) return false;
  const std::span<std::byte> part = ClaimedPart(isolate, use);
  auto memory = platform::MappedMemory::MapAt(part.data(), part.size(), platform::Access::kNone);
  if (!memory || !platform::Protect({isolate, kIsolateRoom}, platform::Access::kReadWrite)) {
    UseOfRange(isolate) = RangeUse::kFree;
    return false;
  }
  memory->Release();
  return true;
}

}  // namespace

absl::StatusOr<std::byte*> ClaimVmRange() {
  if (++claimed_range_count > kMaxVmCount) {
    --claimed_range_count;
    return absl::ResourceExhaustedError(
        absl::StrCat("too many VMs: a process can have ", kMaxVmCount, " at once"));
  }
  const std::optional<size_t> left = platform::AddressSpaceLeft();
  const bool is_roomy = !left || *left > 4 * kVmRangeSize;
  for (size_t range = kFirstRange; range < kRangeCount; ++range) {
    auto* const isolate = reinterpret_cast<std::byte*>(range * kIsolateAlignment);
    if (TryClaimRange(isolate, is_roomy ? RangeUse::kReserved : RangeUse::kUnreserved)) {
      return isolate;
    }
  }
  --claimed_range_count;
  return NoRoomForVmError();
}

void ReleaseVmRange(std::byte* isolate) {
  platform::Unmap(ClaimedPart(isolate, UseOfRange(isolate)));
  UseOfRange(isolate) = RangeUse::kFree;
  --claimed_range_count;
}

bool IsVmRangeReserved(const std::byte* address) {
  return UseOfRange(address) == RangeUse::kReserved;
}

absl::Status NoRoomForVmError() {
  if (const std::optional<size_t> cap = platform::AddressSpaceCap()) {
    return absl::ResourceExhaustedError(
        absl::StrCat("not enough memory for a VM: the address space is capped at ", *cap >> 20,
                     " MB, as by `ulimit -v`"));
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("the system refuses the address space for another VM, with ",
                   claimed_range_count.load(), " in this process"));
}

}  // namespace tickvm::js
