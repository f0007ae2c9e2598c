// Decides how much may be alive: the stated limit, and what holds once that has been passed.
//
// A failed call can leave the heap over its limit, if what it made is still referred to. The heap
// is then "overrun". Later calls must be able to run, since only they can free the memory, yet
// must not add to it without end. So each may keep a small allowance, which shrinks as they use it.
//
// For example, with a limit of 16 MB, a leak fails at 17 MB. The next call may keep 64 KB more, the
// 60th 2 KB. `cache = null` keeps nothing, and so succeeds after any of them, and ends the overrun.
// Should the small allowances add up to a second 16 MB, no script runs until the host frees some.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tickvm::js {

class HeapLimit {
 public:
  explicit HeapLimit(size_t requested_bytes);
  // Whether a cap on the address space leaves too little for any heap to grow.
  static bool IsAddressSpaceSpent();

  // Less than was requested while a cap on the address space leaves no room for that.
  size_t bytes() const { return bytes_; }
  bool is_overrun() const { return overrun_.has_value(); }
  // How much the heap may grow before the next full collection must check it.
  size_t room() const { return room_; }

  // After a full collection: whether the running call may go on. `temporary` is the part of `live`
  // that only the call's own stack holds, if the heap is overrun.
  bool Check(size_t live, size_t temporary);

  // While overrun, before an outermost call. Returns whether it may run without a Check().
  bool BeginCall(size_t used);
  // While overrun: lets the running call keep this much more.
  void Excuse(size_t bytes);
  // While overrun: counts bytes as kept that take no new memory yet.
  void Charge(size_t bytes);
  // While overrun, after a call that did not fail: whether to collect and then call EndCall().
  bool IsWorthChecking(size_t used);
  // After the Check() that follows a call. Returns whether calls have kept more than they may since
  // the last one that failed.
  bool EndCall(size_t live, bool failed);

 private:
  struct Overrun {
    size_t live_at_start;
    size_t live_at_last_failure;
    // What the running call may leave alive.
    size_t bound;
    uint32_t calls_since_failure = 0;
    size_t charged_since_failure = 0;
  };

  size_t Allowance() const;
  bool ExceedsAllowance(size_t live) const;
  size_t Ceiling() const { return overrun_->live_at_start + bytes_; }

  const size_t stated_bytes_;
  size_t bytes_;
  size_t room_ = 0;
  std::optional<Overrun> overrun_;
};

}  // namespace tickvm::js
