// What the unwinder needs to know of a CPU. The folders x64, arm64 and arm32 each define it all,
// and a build has one of them.

#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "profiler/unwind/image_reader.h"
#include "profiler/unwind/unwind_rule.h"

namespace tickvm {

// One library's rules, read one address at a time.
class UnwindTables {
 public:
  static std::unique_ptr<UnwindTables> Open(ImageReader image);
  virtual ~UnwindTables() = default;

  virtual UnwindRule RuleAt(Word pc, Pause pause) = 0;

  // For a function with a frame pointer: at least how far that seems to lie above sp.
  virtual size_t GuessLocalsSize(Word /*pc*/) { return 0; }
};

// kNoLibrary, unless the code at `pc` is the kernel's.
UnwindRule RuleOutsideLibraries(Word pc);

// Offsets in an mcontext_t.
struct SignalContextLayout {
  size_t pc;
  size_t sp;
  ForEachFp<size_t> fp;
  std::optional<size_t> link{};
  std::optional<size_t> status{};  // Has `thumb_bit` set in Thumb code.
  Word thumb_bit = 0;
};
extern const SignalContextLayout kSignalContextLayout;

}  // namespace tickvm
