// Unwinds C++ frames from a copy of the stack, without frame pointers, on any CPU.
//
// Rules are read on demand and cached by address, so a warm frame costs one probe of a table.
// The cache is bounded: when full it starts afresh. Not thread-safe.

#pragma once

#include <bit>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "profiler/unwind/image_reader.h"
#include "profiler/unwind/loaded_libraries.h"
#include "profiler/unwind/unwind_rule.h"
#include "profiler/unwind/unwind_tables.h"

namespace tickvm {

struct UnwindFrame {
  Word pc;  // Inside the instruction being executed.
  Word sp;
  ForEachFp<Word> fp{};  // Zero if unknown, as for a blocked thread.
  Word link = 0;         // Zero unless the frame was interrupted, and on x86-64.
  Pause pause = Pause::kInCall;
  // The way to this frame was not by rules alone, so it may be one that has long returned.
  bool is_guessed = false;
};

struct StackCopy {
  Word start;  // Where the bytes were.
  std::span<const std::byte> bytes;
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
  static constexpr Word kNoLimit = ~Word{0};

  NativeUnwinder();

  // As LoadedLibraries::Refresh.
  std::vector<SharedLibrary> RefreshLibraries();
  const LoadedLibraries& libraries() const { return libraries_; }

  // Appends the pc of `frame` and its callers to `out`, stopping before the frame that holds the
  // stack address `limit`. `frame` is left where it stopped.
  Stop Unwind(const StackCopy& stack, Word limit, UnwindFrame& frame, std::vector<Address>& out);

  // Moves `frame` to its caller, if it can, given that its code has not touched the stack.
  static void LeaveLeaf(const StackCopy& stack, UnwindFrame& frame);

 private:
  struct CachedRule {
    Word pc = 0;
    UnwindRule rule{.kind = UnwindRule::Kind::kNoLibrary};
  };

  static_assert(std::has_single_bit(sizeof(CachedRule)));

  // The path of nearly all frames: the rule is cached, and the caller is inside the copy. Returns
  // the end of what it wrote to `out`.
  Address* UnwindByCachedRules(const StackCopy& stack, Word limit, UnwindFrame& frame,
                               Address* out) const;
  UnwindRule ReadRule(const UnwindFrame& frame);
  // Null for kUnknownLibrary.
  UnwindTables* TablesOf(const LoadedLibrary& library);
  void GuessUnknownFp(const StackCopy& stack, UnwindRule rule, UnwindFrame& frame);
  void ForgetRules();

  LoadedLibraries libraries_;
  ImageBlockCache blocks_;
  std::map<Address, std::unique_ptr<UnwindTables>> tables_;  // By the start of the library's code.
  std::vector<CachedRule> cache_;                            // Open addressing; a power of two.
  size_t cached_count_ = 0;
  std::vector<Address> pcs_;
};

}  // namespace tickvm
