// The registers and stack of a frame, in terms of what they held where it was stopped.
//
// Running instructions or EXIDX opcodes on it, until the frame has been left, gives a rule. From a
// stop just before `add sp, #8; pop {r7, pc}`:
//   after the add   sp = sp + 8
//   after the pop   sp = sp + 16, r7 = [sp + 8], pc = [sp + 12]

#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "profiler/unwind/unwind_rule.h"

namespace tickvm::arm32 {

enum Register : uint8_t { kThumbFp = 7, kFp = 11, kScratch = 12, kSp = 13, kLink = 14, kPc = 15 };
inline constexpr int kRegisterCount = 16;

// Bit n stands for register n.
using RegisterList = uint16_t;

struct Symbolic {
  enum class Form : uint8_t {
    kUnknown,
    kSum,     // The first value of `base`, plus `offset`.
    kLoaded,  // What memory first held at that sum.
  };

  Symbolic Plus(uint32_t bytes) const {
    return form == Form::kSum ? Symbolic{form, base, offset + bytes} : Symbolic{};
  }
  friend bool operator==(const Symbolic&, const Symbolic&) = default;

  Form form = Form::kUnknown;
  Register base{};
  uint32_t offset = 0;  // Wraps around, as the CPU's sums do.
};

class SymbolicFrame {
 public:
  explicit SymbolicFrame(Pause pause);

  Symbolic& operator[](Register r) { return registers_[r]; }
  const Symbolic& operator[](Register r) const { return registers_[r]; }

  Symbolic Load(Symbolic address) const;
  void Store(Symbolic address, Symbolic value);
  // To or from consecutive words, the lowest register at `address`.
  void LoadAll(Symbolic address, RegisterList list);
  void StoreAll(Symbolic address, RegisterList list);

  // The rule, if the registers are now the caller's. kMissing if it cannot be told or expressed.
  UnwindRule RuleOfReturn(Symbolic return_address) const;

 private:
  std::array<Symbolic, kRegisterCount> registers_;
  std::vector<std::pair<Symbolic, Symbolic>> stores_;  // Address and value.
};

}  // namespace tickvm::arm32
