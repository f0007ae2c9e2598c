// A Program as machine code, in a mapping of its own.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "platform/memory.h"
#include "vm/regexp/program.h"

namespace tickvm::regexp {

class MachineCode {
 public:
  // `registers` has room for this many after the program's own.
  static constexpr int32_t kExtraRegisters = 13;
  using Entry = Outcome (*)(int32_t* registers, const void* subject, int64_t length,
                            int64_t position, const Workspace* workspace);

  // Null if there is no code for this program, or the system refuses the memory.
  static std::unique_ptr<MachineCode> New(const Program& program);

  explicit MachineCode(platform::MappedMemory mapping) : mapping_(std::move(mapping)) {}

  Entry entry() const { return reinterpret_cast<Entry>(mapping_.bytes().data()); }
  std::span<const std::byte> bytes() const { return mapping_.bytes(); }

 private:
  platform::MappedMemory mapping_;
};

}  // namespace tickvm::regexp
