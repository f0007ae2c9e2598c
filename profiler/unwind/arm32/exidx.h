// Reads the tables of ARM's exception handling ABI. .ARM.exidx has two words for each function: its
// address, and its opcodes or a link to them in .ARM.extab. The opcodes undo the whole prologue, so
// they hold at calls, but not at every instruction.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "profiler/unwind/arm32/symbolic_frame.h"
#include "profiler/unwind/image_reader.h"
#include "profiler/unwind/unwind_rule.h"

namespace tickvm::arm32 {

// Leaves `frame`, which is in a call, by these opcodes.
UnwindRule RunExidxOpcodes(std::span<const uint8_t> opcodes, SymbolicFrame frame);

class Exidx {
 public:
  explicit Exidx(ImageReader image) : image_(image) {}

  // Returns nothing if `pc` has no entry, or a damaged one, or CANTUNWIND.
  std::optional<std::vector<uint8_t>> OpcodesAt(Word pc);

 private:
  struct Entry {
    Word function = 0;
    Word address = 0;  // Of the entry's second word.
  };

  // The index should be sorted, but not every linker sorts it. Knowing the span of the functions in
  // each run of entries lets a search skip nearly all runs in either case, for 1/256 of its size.
  struct Run {
    Word lowest;
    Word highest;
  };

  template <typename Visit>
  void ForEachEntryOfRun(size_t run, Visit visit) const;
  std::optional<Entry> FindEntry(Word pc);

  const ImageReader image_;
  std::vector<Run> runs_;  // Filled by the first search.
};

}  // namespace tickvm::arm32
