// Doubles and vectors in arm64.

#include <array>

#include "vm/assembler/output.h"

namespace tickvm::js {
namespace {

constexpr int kVectorShift = 4;

a64::VecS AsFloat(DoubleReg reg) { return a64::s(reg.id); }
a64::VecV AsVector(DoubleReg reg) { return a64::v(reg.id); }

}  // namespace

void Assembler::Move(DoubleReg to, DoubleReg from) {
  if (to != from) out_->machine.a.fmov(Machine::Of(to), Machine::Of(from));
}

void Assembler::MoveBits(DoubleReg to, Reg from) {
  out_->machine.a.fmov(Machine::Of(to), Machine::Of(from.whole()));
}

void Assembler::MoveBits(Reg to, DoubleReg from) {
  out_->machine.a.fmov(Machine::Of(to.whole()), Machine::Of(from));
}

void Assembler::LoadDouble(DoubleReg to, const Memory& from) {
  Machine& machine = out_->machine;
  if (from.width == Width::k64) {
    machine.a.ldr(Machine::Of(to), machine.Address(from));
  } else {
    machine.a.ldr(AsFloat(to), machine.Address(from));
    machine.a.fcvt(Machine::Of(to), AsFloat(to));
  }
}

void Assembler::StoreDouble(const Memory& to, DoubleReg from) {
  Machine& machine = out_->machine;
  if (to.width == Width::k64) {
    machine.a.str(Machine::Of(from), machine.Address(to));
  } else {
    machine.a.fcvt(AsFloat(kDoubleExtra), Machine::Of(from));
    machine.a.str(AsFloat(kDoubleExtra), machine.Address(to));
  }
}

void Assembler::Compute(DoubleOp op, DoubleReg to, DoubleReg left, DoubleReg right) {
  constexpr std::array kIds{a64::Inst::kIdFadd_v, a64::Inst::kIdFsub_v, a64::Inst::kIdFmul_v,
                            a64::Inst::kIdFdiv_v};
  out_->machine.a.emit(kIds[static_cast<size_t>(op)], Machine::Of(to), Machine::Of(left),
                       Machine::Of(right));
}

void Assembler::Apply(DoubleFunction function, DoubleReg to, DoubleReg from) {
  using enum a64::Inst::Id;
  constexpr std::array kIds{kIdFabs_v,   kIdFneg_v,   kIdFsqrt_v, kIdNone,
                            kIdFrintm_v, kIdFrintp_v, kIdFrintz_v};
  a64::Assembler& a = out_->machine.a;
  if (function == DoubleFunction::kRoundToFloat) {
    a.fcvt(AsFloat(to), Machine::Of(from));
    a.fcvt(Machine::Of(to), AsFloat(to));
  } else {
    a.emit(kIds[static_cast<size_t>(function)], Machine::Of(to), Machine::Of(from));
  }
}

void Assembler::KeepExtreme(bool maximum, DoubleReg kept, DoubleReg other, CodeLabel) {
  out_->machine.a.emit(maximum ? a64::Inst::kIdFmax_v : a64::Inst::kIdFmin_v, Machine::Of(kept),
                       Machine::Of(kept), Machine::Of(other));
}

void Assembler::ConvertToDouble(DoubleReg to, Reg integer) {
  out_->machine.a.scvtf(Machine::Of(to), Machine::Of(integer));
}

void Assembler::ConvertToInt32(Reg to, DoubleReg number, CodeLabel inexact) {
  out_->machine.a.fcvtzs(Machine::Of(to.low32()), Machine::Of(number));
  ConvertToDouble(kDoubleExtra, to.low32());
  JumpIf(Not(DoubleCondition{kDoubleExtra, DoubleTest::kEqual, number}), inexact);
}

void Assembler::TruncateToInt64(Reg to, DoubleReg number, CodeLabel too_large) {
  // What does not fit becomes the least or the greatest integer. So taking 1 from it overflows, or
  // else adding 1 to it does.
  constexpr int kOverflowFlag = 1;
  a64::Assembler& a = out_->machine.a;
  const a64::Gp integer = Machine::Of(to.whole());
  a.fcvtzs(integer, Machine::Of(number));
  a.cmp(integer, 1);
  a.ccmn(integer, 1, kOverflowFlag, asmjit::arm::CondCode::kVC);
  a.b_vs(Machine::Of(too_large));
}

void Assembler::ClampToByte(Reg to, DoubleReg number) {
  // This already gives zero for NaN and for what is negative.
  out_->machine.a.fcvtnu(Machine::Of(to.low32()), Machine::Of(number));
  MoveIf(Above(to.low32(), UINT8_MAX), to.low32(), UINT8_MAX);
}

void Assembler::ClearVector(DoubleReg vector) { MoveBits(vector, Machine::kZero); }

void Assembler::LoadVector(DoubleReg to, const Memory& from) {
  out_->machine.a.ldr(AsVector(to), out_->machine.Address(from, kVectorShift));
}

void Assembler::StoreVector(const Memory& to, DoubleReg from) {
  out_->machine.a.str(AsVector(from), out_->machine.Address(to, kVectorShift));
}

void Assembler::MatchVector(Reg mask, const Memory& units, std::span<const UnitRange> ranges,
                            bool inverted) {
  a64::Assembler& a = out_->machine.a;
  const auto lanes = [&units](DoubleReg reg) {
    return units.width == Width::k16 ? AsVector(reg).h8() : AsVector(reg).b16();
  };
  const auto in_each_lane = [&](uint16_t unit) {
    a.ldr(AsVector(DoubleRegister(1)), a64::ptr(Machine::Of(RepeatedInVector(unit, units.width))));
    return lanes(DoubleRegister(1));
  };
  const a64::VecV loaded = lanes(kDoubleResult);
  const a64::VecV in_range = lanes(kDoubleExtra);
  const a64::VecV in_any = AsVector(DoubleRegister(0)).b16();
  LoadVector(kDoubleResult, units);
  ClearVector(DoubleRegister(0));
  for (const UnitRange range : ranges) {
    if (range.first == range.last) {
      a.cmeq(in_range, loaded, in_each_lane(range.first));
    } else {
      a.sub(in_range, loaded, in_each_lane(range.first));
      a.cmhs(in_range, in_each_lane(range.last - range.first), in_range);
    }
    a.orr(in_any, in_any, AsVector(kDoubleExtra).b16());
  }
  // Narrowing each pair of bytes from its middle keeps four bits of both.
  a.shrn(AsVector(DoubleRegister(0)).b8(), AsVector(DoubleRegister(0)).h8(), kMaskBitsPerByte);
  MoveBits(mask, DoubleRegister(0));
  if (inverted) a.mvn(Machine::Of(mask.whole()), Machine::Of(mask.whole()));
}

}  // namespace tickvm::js
