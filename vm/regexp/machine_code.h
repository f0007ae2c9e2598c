// A Program as machine code, in a private mapping that is never writable and executable at once.
//
// The code is a leaf that neither moves the stack pointer nor touches a callee-saved register, so
// at every instruction its return address is on top of the native stack.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vm/regexp/program.h"

namespace tickvm::regexp {

// Position-independent code with its entry first. Empty if the program must be interpreted.
// Defined once for each CPU.
std::vector<uint8_t> GenerateCode(const Program& program);

class MachineCode {
 public:
  using Entry = Outcome (*)(int32_t* registers, const void* subject, int64_t length,
                            int64_t position, const Workspace* workspace);

  // Null if there is no code for this program, or the system refuses the memory.
  static std::unique_ptr<MachineCode> New(const Program& program);

  explicit MachineCode(std::span<std::byte> mapping) : mapping_(mapping) {}
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode();

  Entry entry() const { return reinterpret_cast<Entry>(mapping_.data()); }
  std::span<const std::byte> bytes() const { return mapping_; }

 private:
  std::span<std::byte> mapping_;
};

}  // namespace tickvm::regexp
