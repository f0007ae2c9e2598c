#include "vm/assembler/machine_arm64.h"

#include <array>
#include <cstdlib>

#include "vm/assembler/registers.h"

namespace tickvm::js {
namespace {

constexpr int64_t kImmediateRange = 1 << 12;

bool FitsOffset(int64_t offset, int size_shift) {
  const bool unscaled = offset >= -256 && offset < 256;
  return unscaled ||
         (offset >= 0 && offset % (1 << size_shift) == 0 && offset >> size_shift < kImmediateRange);
}

}  // namespace

bool Machine::FitsArithmetic(int64_t constant) {
  const int64_t size = std::abs(constant);
  return size < kImmediateRange ||
         (size % kImmediateRange == 0 && size < kImmediateRange * kImmediateRange);
}

a64::Mem Machine::Address(const Memory& memory, int size_shift) {
  Reg base = memory.base;
  if (memory.index) {
    if (memory.offset == 0 && memory.shift == 0) return a64::ptr(Of(base), Of(*memory.index));
    if (memory.offset == 0 && memory.shift == size_shift) {
      return a64::ptr(Of(base), Of(*memory.index), asmjit::arm::lsl(size_shift));
    }
    AddShifted(kAddress, base, *memory.index, memory.shift);
    base = kAddress;
  }
  if (FitsOffset(memory.offset, size_shift)) return a64::ptr(Of(base), memory.offset);
  // One addition and the access itself reach 16 MB either way, which covers most pinned data.
  const int32_t low_part = memory.offset & (kImmediateRange - 1);
  if (FitsArithmetic(memory.offset - low_part) && FitsOffset(low_part, size_shift)) {
    AddConstant(kAddress, base, memory.offset - low_part);
    return a64::ptr(Of(kAddress), low_part);
  }
  LoadConstant(kLargeOffset, memory.offset);
  return a64::ptr(Of(base), Of(kLargeOffset));
}

void Machine::Load(Reg to, a64::Mem from, Width width) {
  if (width == Width::k8) {
    a.ldrb(Of(to.low32()), from);
  } else if (width == Width::k16) {
    a.ldrh(Of(to.low32()), from);
  } else {
    a.ldr(Of(to.As(width)), from);
  }
}

void Machine::Store(a64::Mem to, Reg from, Width width) {
  if (width == Width::k8) {
    a.strb(Of(from.low32()), to);
  } else if (width == Width::k16) {
    a.strh(Of(from.low32()), to);
  } else {
    a.str(Of(from.As(width)), to);
  }
}

void Machine::LoadConstant(Reg to, int64_t constant) {
  a.mov(Of(to), to.width == Width::k64 ? constant : static_cast<uint32_t>(constant));
}

void Machine::AddConstant(Reg to, Reg from, int64_t constant) {
  if (!FitsArithmetic(constant)) {
    LoadConstant(kLargeOffset.As(to.width), constant);
    AddShifted(to, from, kLargeOffset, 0);
  } else if (constant < 0) {
    a.sub(Of(to), Of(from.As(to.width)), -constant);
  } else {
    a.add(Of(to), Of(from.As(to.width)), constant);
  }
}

void Machine::AddShifted(Reg to, Reg base, Reg index, int shift) {
  // Only the extending form of the instruction can name the stack pointer.
  const bool names_stack = to.IsSame(kStack) || base.IsSame(kStack);
  a.add(Of(to), Of(base.As(to.width)), Of(index.As(to.width)),
        names_stack ? asmjit::arm::uxtx(shift) : asmjit::arm::lsl(shift));
}

Reg Machine::InRegister(const Source& source, Reg temporary) {
  if (source.is_register()) return source.reg().As(temporary.width);
  if (source.is_memory()) {
    Load(temporary, Address(source.memory()), source.width());
  } else {
    LoadConstant(temporary, source.value());
  }
  return temporary;
}

asmjit::arm::CondCode Machine::Evaluate(const Condition& condition) {
  using enum asmjit::arm::CondCode;
  constexpr std::array kCodes{kEQ, kNE, kLT, kGE, kLE, kGT, kLO, kHS, kLS, kHI, kNE, kEQ};
  const Width width = condition.left.width() == Width::k64 ? Width::k64 : Width::k32;
  const a64::Gp left = Of(InRegister(condition.left, kLeft.As(width)));
  const Source& right = condition.right;
  if (condition.test >= Test::kAnyBits) {
    if (right.is_constant() && IsBitPattern(right.value(), width)) {
      a.tst(left, right.value());
    } else {
      a.tst(left, Of(InRegister(right, kRight.As(width))));
    }
  } else if (right.is_constant() && FitsArithmetic(right.value())) {
    right.value() < 0 ? a.cmn(left, -right.value()) : a.cmp(left, right.value());
  } else if (condition.left.Is(kStack)) {
    // A plain comparison cannot name the stack pointer.
    a.mov(Of(kLeft), left);
    a.cmp(Of(kLeft), Of(InRegister(right, kRight)));
  } else {
    a.cmp(left, Of(InRegister(right, kRight.As(width))));
  }
  return kCodes[static_cast<size_t>(condition.test)];
}

bool Machine::IsBitPattern(int64_t constant, Width width) {
  return width == Width::k64 ? a64::Utils::isLogicalImm(constant, 64)
                             : a64::Utils::isLogicalImm(static_cast<uint32_t>(constant), 32);
}

}  // namespace tickvm::js
