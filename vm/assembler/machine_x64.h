// asmjit's x86-64 assembler, and the portable operands in its terms.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>
#include <optional>

#include "vm/assembler/conditions.h"

namespace tickvm::js {

namespace x86 = asmjit::x86;

struct Machine {
  static constexpr asmjit::Arch kArch = asmjit::Arch::kX64;

  Machine() {
    a.addEncodingOptions(asmjit::EncodingOptions::kOptimizeForSize |
                         asmjit::EncodingOptions::kOptimizedAlign);
  }

  static x86::Gp Of(Reg reg) {
    if (reg.width == Width::k64) return x86::gpq(reg.id);
    if (reg.width == Width::k32) return x86::gpd(reg.id);
    return reg.width == Width::k16 ? x86::Gp(x86::gpw(reg.id)) : x86::gpb_lo(reg.id);
  }
  static x86::Xmm Of(DoubleReg reg) { return x86::xmm(reg.id); }
  static asmjit::Label Of(CodeLabel label) { return asmjit::Label(label.id); }
  static x86::Mem Of(const Memory& memory, int bytes) {
    const x86::Gp base = x86::gpq(memory.base.id);
    return memory.index
               ? x86::ptr(base, x86::gpq(memory.index->id), memory.shift, memory.offset, bytes)
               : x86::ptr(base, memory.offset, bytes);
  }
  static x86::Mem Of(const Memory& memory) { return Of(memory, BytesOf(memory.width)); }
  // A register is taken at `width`.
  static asmjit::Operand Of(const Source& source, Width width) {
    if (source.is_constant()) return asmjit::Imm(source.value());
    if (source.is_memory()) return Of(source.memory());
    return Of(source.reg().As(width));
  }

  void JumpIf(x86::CondCode code, CodeLabel target) {
    if (target.is_near) a.short_();
    a.j(code, Of(target));
  }
  // Sets the flags, and returns the code under which the condition holds.
  x86::CondCode Evaluate(const Condition& condition);

  // The instruction just emitted has set the zero and sign flags by its result, so comparing that
  // with zero next needs no instruction.
  void NoteFlagsOf(const Source& result) {
    flags_of = result;
    flags_set_at = a.offset();
  }
  void ForgetFlags() { flags_of.reset(); }

  x86::Assembler a;
  std::optional<Source> flags_of;
  size_t flags_set_at = 0;
};

}  // namespace tickvm::js
