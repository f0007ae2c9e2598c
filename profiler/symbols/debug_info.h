// The source lines and inlined calls of one binary, from its DWARF.
//
// A compilation unit is read when an address first falls in it. Not thread-safe.

#pragma once

#include <memory>
#include <optional>

#include "profiler/stream/code_positions.h"
#include "profiler/symbols/elf_file.h"

namespace tickvm {

class DebugInfo {
 public:
  // Null unless `file` has DWARF, and was read with it.
  static std::unique_ptr<DebugInfo> Open(std::unique_ptr<ElfFile> file);
  virtual ~DebugInfo() = default;

  // Describes the instruction at `address`, which is as the file has it, as offset 0 of a piece of
  // code. Names are mangled where the file has them so. A function's script is the file of its
  // line.
  virtual std::optional<CodePositions> Describe(Address address) = 0;
};

}  // namespace tickvm
