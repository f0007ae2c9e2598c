// asmjit's arm64 assembler, and the portable operands in its terms. An operand that no instruction
// can encode goes through one of the assembler's own registers.
#pragma once

#include <asmjit/arm.h>
#include <asmjit/arm/a64assembler.h>
#include <asmjit/arm/a64utils.h>

#include <cstdint>
#include <optional>

#include "vm/assembler/conditions.h"

namespace tickvm::js {

namespace a64 = asmjit::a64;

struct Machine {
  static constexpr asmjit::Arch kArch = asmjit::Arch::kAArch64;

  // The assembler's own registers.
  static constexpr Reg kLargeOffset{13};
  static constexpr Reg kRight{14};
  static constexpr Reg kPushPointer{15};
  static constexpr Reg kAddress{16};
  static constexpr Reg kLeft{17};
  static constexpr Reg kLink{30};
  static constexpr Reg kZero{a64::Gp::kIdZr};

  static a64::Gp Of(Reg reg) {
    return reg.width == Width::k64 ? a64::Gp(a64::x(reg.id)) : a64::w(reg.id);
  }
  static a64::VecD Of(DoubleReg reg) { return a64::d(reg.id); }
  static asmjit::Label Of(CodeLabel label) { return asmjit::Label(label.id); }
  // Whether an addition, a subtraction or a comparison can hold the constant, or its negation.
  static bool FitsArithmetic(int64_t constant);
  // Whether a bitwise instruction can hold it.
  static bool IsBitPattern(int64_t constant, Width width);

  // For an access of 1 << size_shift bytes. May change kAddress and kLargeOffset.
  a64::Mem Address(const Memory& memory, int size_shift);
  a64::Mem Address(const Memory& memory) { return Address(memory, static_cast<int>(memory.width)); }
  // Zero-extends.
  void Load(Reg to, a64::Mem from, Width width);
  void Store(a64::Mem to, Reg from, Width width);
  void LoadConstant(Reg to, int64_t constant);
  void AddConstant(Reg to, Reg from, int64_t constant);
  void AddShifted(Reg to, Reg base, Reg index, int shift);
  // The source's own register, or else `temporary` with its value; either at the temporary's width.
  Reg InRegister(const Source& source, Reg temporary);
  // The same, or for zero the zero register, which only some operands may be.
  Reg InRegisterOrZero(const Source& source, Reg temporary) {
    return source.IsConstant(0) ? kZero.As(temporary.width) : InRegister(source, temporary);
  }
  // Sets the flags, and returns the code under which the condition holds.
  asmjit::arm::CondCode Evaluate(const Condition& condition);

  // Comparisons never use the flags of an earlier instruction here.
  void ForgetFlags() {}

  a64::Assembler a;
  // In a run of pushes whose length is known: how many are still to come. In any other,
  // kPushPointer is just above the next one's place.
  std::optional<int32_t> pushes_left;
};

}  // namespace tickvm::js
