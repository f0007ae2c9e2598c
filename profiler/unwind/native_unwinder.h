// Unwinds C++ frames from a copy of the stack, without frame pointers.
//
// Rules are read on demand and cached by address, so a warm frame costs one probe of a table.
// The cache is bounded: when full it starts afresh. Not thread-safe.

#pragma once

#include <bit>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "profiler/unwind/call_frame_info.h"
#include "profiler/unwind/loaded_libraries.h"
#include "profiler/unwind/unwind_rule.h"

namespace tickvm {

struct UnwindFrame {
  Address pc;  // Inside the instruction being executed.
  Address sp;
  Address fp;  // Zero if unknown, as for a blocked thread.
};

struct StackCopy {
  Address start;  // Where the words were.
  std::span<const Address> words;
};

class NativeUnwinder {
 public:
  enum class Stop : uint8_t {
    kAtLimit,
    kOutermost,
    kOutsideLibraries,  // The frame's pc is not native code. It has not been appended.
    kNoRule,
    kBeyondCopy,
    kCorrupt,
  };
  static constexpr Address kNoLimit = ~Address{0};

  NativeUnwinder();

  // Returns the libraries that were loaded since the last call.
  std::vector<SharedLibrary> RefreshLibraries();
  const LoadedLibraries& libraries() const { return libraries_; }

  // Appends the pc of `frame` and its callers to `out`, stopping before the frame that holds the
  // stack address `limit`. `frame` is left where it stopped.
  Stop Unwind(const StackCopy& stack, Address limit, UnwindFrame& frame, std::vector<Address>& out);

 private:
  struct CachedRule {
    Address pc = 0;
    UnwindRule rule{.kind = UnwindRule::Kind::kNoLibrary};
  };

  static_assert(std::has_single_bit(sizeof(CachedRule)));

  // The path of nearly all frames: the rule is cached, and the caller is inside the copy. Returns
  // the end of what it wrote to `out`.
  Address* UnwindByCachedRules(const StackCopy& stack, Address limit, UnwindFrame& frame,
                               Address* out) const;
  UnwindRule ReadRule(Address pc);
  const CallFrameInfo& InfoOf(const LoadedLibrary& library);
  // Returns zero if it finds none.
  Address FindFramePointer(const StackCopy& stack, const UnwindFrame& frame);
  void ForgetRules();

  LoadedLibraries libraries_;
  std::map<Address, CallFrameInfo> call_frame_info_;  // By the start of the library's code.
  std::vector<CachedRule> cache_;                     // Open addressing; a power of two.
  size_t cached_count_ = 0;
  std::vector<Address> pcs_;
};

}  // namespace tickvm
