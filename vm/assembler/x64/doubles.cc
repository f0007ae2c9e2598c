// Doubles and vectors in x86-64, with nothing newer than SSE4.1.

#include <array>

#include "vm/assembler/output.h"

namespace tickvm::js {

void Assembler::Move(DoubleReg to, DoubleReg from) {
  if (to != from) out_->machine.a.movaps(Machine::Of(to), Machine::Of(from));
}

void Assembler::MoveBits(DoubleReg to, Reg from) {
  out_->machine.a.movq(Machine::Of(to), Machine::Of(from.whole()));
}

void Assembler::MoveBits(Reg to, DoubleReg from) {
  out_->machine.a.movq(Machine::Of(to.whole()), Machine::Of(from));
}

void Assembler::LoadDouble(DoubleReg to, const Memory& from) {
  x86::Assembler& a = out_->machine.a;
  if (from.width == Width::k64) {
    a.movsd(Machine::Of(to), Machine::Of(from));
  } else {
    a.movss(Machine::Of(to), Machine::Of(from));
    a.cvtss2sd(Machine::Of(to), Machine::Of(to));
  }
}

void Assembler::StoreDouble(const Memory& to, DoubleReg from) {
  x86::Assembler& a = out_->machine.a;
  if (to.width == Width::k64) {
    a.movsd(Machine::Of(to), Machine::Of(from));
  } else {
    // Converting in place spares the wait for the register's old value.
    Move(kDoubleExtra, from);
    a.cvtsd2ss(Machine::Of(kDoubleExtra), Machine::Of(kDoubleExtra));
    a.movss(Machine::Of(to), Machine::Of(kDoubleExtra));
  }
}

void Assembler::Compute(DoubleOp op, DoubleReg to, DoubleReg left, DoubleReg right) {
  constexpr std::array kIds{x86::Inst::kIdAddsd, x86::Inst::kIdSubsd, x86::Inst::kIdMulsd,
                            x86::Inst::kIdDivsd};
  Move(to, left);
  out_->machine.a.emit(kIds[static_cast<size_t>(op)], Machine::Of(to), Machine::Of(right));
}

void Assembler::Apply(DoubleFunction function, DoubleReg to, DoubleReg from) {
  x86::Assembler& a = out_->machine.a;
  const x86::Xmm number = Machine::Of(to);
  const x86::Xmm sign = Machine::Of(kDoubleExtra);
  Move(to, from);
  if (function == DoubleFunction::kAbs) {
    a.psllq(number, 1);
    a.psrlq(number, 1);
  } else if (function == DoubleFunction::kNegate) {
    a.pcmpeqd(sign, sign);
    a.psllq(sign, 63);
    a.xorps(number, sign);
  } else if (function == DoubleFunction::kSqrt) {
    a.sqrtsd(number, number);
  } else if (function == DoubleFunction::kRoundToFloat) {
    a.cvtsd2ss(number, number);
    a.cvtss2sd(number, number);
  } else {
    a.roundsd(number, number,
              function == DoubleFunction::kFloor  ? x86::RoundImm::kDown
              : function == DoubleFunction::kCeil ? x86::RoundImm::kUp
                                                  : x86::RoundImm::kTrunc);
  }
}

void Assembler::KeepExtreme(bool maximum, DoubleReg kept, DoubleReg other, CodeLabel is_nan) {
  Machine& machine = out_->machine;
  const CodeLabel chosen = NewLabel();
  const CodeLabel equal_or_nan = Defer([=, this, &machine] {
    // Equal numbers can differ only in the sign of zero.
    machine.JumpIf(x86::CondCode::kP, is_nan);
    machine.a.emit(maximum ? x86::Inst::kIdAndps : x86::Inst::kIdOrps, Machine::Of(kept),
                   Machine::Of(other));
    Jump(chosen);
  });
  machine.a.ucomisd(Machine::Of(kept), Machine::Of(other));
  machine.JumpIf(x86::CondCode::kE, equal_or_nan);
  machine.a.emit(maximum ? x86::Inst::kIdMaxsd : x86::Inst::kIdMinsd, Machine::Of(kept),
                 Machine::Of(other));
  Bind(chosen);
}

void Assembler::ConvertToDouble(DoubleReg to, Reg integer) {
  // The conversion would otherwise wait for the register's old value.
  ClearVector(to);
  out_->machine.a.cvtsi2sd(Machine::Of(to), Machine::Of(integer));
}

void Assembler::ConvertToInt32(Reg to, DoubleReg number, CodeLabel inexact) {
  out_->machine.a.cvttsd2si(Machine::Of(to.low32()), Machine::Of(number));
  ConvertToDouble(kDoubleExtra, to.low32());
  JumpIf(Not(DoubleCondition{kDoubleExtra, DoubleTest::kEqual, number}), inexact);
}

void Assembler::TruncateToInt64(Reg to, DoubleReg number, CodeLabel too_large) {
  // What does not fit becomes the least integer, the only one from which 1 cannot be taken.
  out_->machine.a.cvttsd2si(Machine::Of(to.whole()), Machine::Of(number));
  out_->machine.a.cmp(Machine::Of(to.whole()), 1);
  out_->machine.JumpIf(x86::CondCode::kO, too_large);
}

void Assembler::ClampToByte(Reg to, DoubleReg number) {
  x86::Assembler& a = out_->machine.a;
  Move(kDoubleResult, number);
  ClearVector(kDoubleExtra);
  // This gives its second operand for NaN.
  a.maxsd(Machine::Of(kDoubleResult), Machine::Of(kDoubleExtra));
  LoadDouble(kDoubleExtra, UINT8_MAX, to);
  a.minsd(Machine::Of(kDoubleResult), Machine::Of(kDoubleExtra));
  a.cvtsd2si(Machine::Of(to.low32()), Machine::Of(kDoubleResult));
}

void Assembler::ClearVector(DoubleReg vector) {
  out_->machine.a.xorps(Machine::Of(vector), Machine::Of(vector));
}

void Assembler::LoadVector(DoubleReg to, const Memory& from) {
  out_->machine.a.movups(Machine::Of(to), Machine::Of(from, kVectorBytes));
}

void Assembler::StoreVector(const Memory& to, DoubleReg from) {
  out_->machine.a.movups(Machine::Of(to, kVectorBytes), Machine::Of(from));
}

void Assembler::MatchVector(Reg mask, const Memory& units, std::span<const UnitRange> ranges,
                            bool inverted) {
  x86::Assembler& a = out_->machine.a;
  const bool wide = units.width == Width::k16;
  const auto in_each_lane = [&](uint16_t unit) {
    return x86::ptr(Machine::Of(RepeatedInVector(unit, units.width)));
  };
  const asmjit::InstId equal = wide ? x86::Inst::kIdPcmpeqw : x86::Inst::kIdPcmpeqb;
  const x86::Xmm loaded = Machine::Of(kDoubleResult);
  const x86::Xmm in_range = Machine::Of(kDoubleExtra);
  const x86::Xmm in_any = Machine::Of(DoubleRegister(0));
  LoadVector(kDoubleResult, units);
  a.pxor(in_any, in_any);
  for (const UnitRange range : ranges) {
    a.movdqa(in_range, loaded);
    if (range.first == range.last) {
      a.emit(equal, in_range, in_each_lane(range.first));
    } else {
      // The second subtraction stops at zero, which it reaches for the units of the range.
      a.emit(wide ? x86::Inst::kIdPsubw : x86::Inst::kIdPsubb, in_range, in_each_lane(range.first));
      a.emit(wide ? x86::Inst::kIdPsubusw : x86::Inst::kIdPsubusb, in_range,
             in_each_lane(range.last - range.first));
      a.emit(equal, in_range, in_each_lane(0));
    }
    a.por(in_any, in_range);
  }
  a.pmovmskb(Machine::Of(mask.low32()), in_any);
  if (inverted) Xor(mask.low32(), mask, (1 << kVectorBytes) - 1);
}

}  // namespace tickvm::js
