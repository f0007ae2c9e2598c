// Reads DWARF call frame information from a loaded image's .eh_frame, one address at a time,
// through the linker's sorted index. Nothing is built in advance, and any bytes are safe to read.

#pragma once

#include <cstdint>
#include <optional>

#include "profiler/unwind/image_reader.h"
#include "profiler/unwind/unwind_rule.h"

namespace tickvm {

// DWARF's numbers for a CPU's registers.
struct DwarfRegisters {
  uint64_t sp;
  uint64_t fp;
};

struct CallFrameRow {
  // kMissing if the row needs some other register. For kSignalFrame, only the kind is set.
  UnwindRule rule;
  Word function_start = 0;
};

// Returns nothing if no entry covers `pc`.
std::optional<CallFrameRow> FindCallFrameRow(const ImageReader& image, Word pc,
                                             DwarfRegisters registers);

}  // namespace tickvm
