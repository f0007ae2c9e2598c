// How a case gets at its operands, and checks their types.

#include <cmath>

#include "vm/codegen/case_writer.h"

namespace tickvm::js {

Reg CaseWriter::Boxed(OperandIndex operand) {
  ExpectReading();
  return operands_.Boxed(operand);
}

void CaseWriter::LoadBoxed(Reg to, OperandIndex operand) {
  a_.Move(to, operands_.BoxedOrLoaded(operand, to));
}

Source CaseWriter::ListSize(OperandIndex list, Reg temporary) {
  const Source size = operands_.ListSize(list);
  if (size.is_constant()) return size;
  a_.Move(temporary.low32(), size);
  return temporary.low32();
}

Reg CaseWriter::Int32(OperandIndex operand) {
  ExpectReading();
  if (Is(operand, Types::kInt32)) return operands_.Word(operand).low32();
  const Reg value = Boxed(operand);
  a_.JumpIf(Not(HoldsInt32(value)), Miss());
  Learn(operand, Types::kInt32);
  return value.low32();
}

Source CaseWriter::Int32OrConstant(OperandIndex operand) {
  const std::optional<Value> constant = operands_.FactsOf(operand).constant;
  if (constant && constant->IsInt32()) return constant->AsInt32();
  return Int32(operand);
}

DoubleReg CaseWriter::Double(OperandIndex operand) {
  ExpectReading();
  if (const std::optional<DoubleReg> kept = operands_.KeptDouble(operand)) return *kept;
  if (const std::optional<Value> constant = operands_.FactsOf(operand).constant;
      constant && constant->IsNumber()) {
    const DoubleReg number = operands_.NewDouble(operand);
    a_.LoadDouble(number, constant->AsNumber(), kScratch);
    return number;
  }
  if (const std::optional<Reg> integer = operands_.KeptInteger(operand)) {
    const DoubleReg number = operands_.NewDouble(operand);
    a_.ConvertToDouble(number, *integer);
    return number;
  }
  const Reg value = operands_.Word(operand);
  if (!Is(operand, Types::kNumber) && feedback().speculates) {
    // An exit never reads this register, as the value is not known to be a double.
    const DoubleReg number = operands_.NewDouble(operand);
    a_.UnboxLikelyDouble(number, value, Miss());
    Learn(operand, Types::kNumber);
    return number;
  }
  if (!Is(operand, Types::kNumber)) a_.JumpIf(Not(HoldsNumber(value)), Miss());
  const DoubleReg number = operands_.NewDouble(operand);
  a_.UnboxNumber(number, value, TypesOf(operand));
  return number;
}

Reg CaseWriter::AnyCell(OperandIndex operand) {
  const Reg value = Boxed(operand);
  if (!Is(operand, Types::kCell)) {
    a_.JumpIf(Not(HoldsCell(value)), Miss());
    Learn(operand, Types::kCell);
  }
  return value;
}

Reg CaseWriter::Object(OperandIndex operand) {
  const Reg cell = AnyCell(operand);
  if (!Is(operand, Types::kObject)) {
    a_.JumpIf(Not(IsObjectCell(cell)), Miss());
    Learn(operand, Types::kObject);
  }
  return cell;
}

Reg CaseWriter::CellOfType(OperandIndex operand, CellType type) {
  const Reg cell = AnyCell(operand);
  const Types types = TypesOfCell(type);
  // Only these two members of Types stand for a single CellType.
  const bool is_exact = types == Types::kString || types == Types::kFunction;
  if (is_exact ? !Is(operand, types) : operands_.FactsOf(operand).cell_type != type) {
    a_.JumpIf(Not(HasType(cell, type)), Miss());
    operands_.Learn(operand, ValueFacts::OfCell(type));
  }
  return cell;
}

void CaseWriter::ExpectClosure(OperandIndex operand, SharedFunction* info) {
  if (operands_.FactsOf(operand).function == info) return;
  const Reg function = CellOfType(operand, CellType::kFunction);
  a_.JumpIf(Not(IsClosureOf(function, info)), Miss());
  operands_.Learn(operand, {.types = Types::kFunction, .function = info});
}

void CaseWriter::LoadIndex(OperandIndex operand) {
  if (const std::optional<Reg> integer = operands_.KeptInteger(operand)) {
    a_.SignExtend(kIndex, integer->low32());
    a_.JumpIf(NotEqual(kIndex, *integer), Miss());
    return a_.ZeroExtend(kIndex, kIndex32);
  }
  if (Is(operand, Types::kDouble)) {
    const DoubleReg number = Double(operand);
    return a_.ConvertToInt32(kIndex, number, Miss());
  }
  if (Is(operand, Types::kInt32) || !feedback().Saw(kWideInteger)) {
    return a_.Move(kIndex32, Int32OrConstant(operand));
  }
  const Reg value = Boxed(operand);
  const CodeLabel loaded = a_.NewLabel();
  a_.JumpIf(Not(HoldsInt32(value)), a_.Defer([=, this, miss = Miss()] {
    a_.JumpIf(Not(HoldsNumber(value)), miss);
    a_.UnboxDouble(kDoubleResult, value, kIndex);
    a_.ConvertToInt32(kIndex, kDoubleResult, miss);
    cases_.Note(kWideInteger);
    a_.Jump(loaded);
  }));
  a_.Move(kIndex32, value);
  a_.Bind(loaded);
}

Source CaseWriter::Index(OperandIndex operand) {
  constexpr uint32_t kMostAsDisplacement = 1 << 20;
  if (const std::optional<Value> constant = ConstantOf(operand);
      constant && constant->IsInt32() &&
      static_cast<uint32_t>(constant->AsInt32()) <= kMostAsDisplacement) {
    return constant->AsInt32();
  }
  if (const std::optional<Reg> bare = operands_.KeptInt32(operand)) return *bare;
  LoadIndex(operand);
  return kIndex;
}

Source CaseWriter::Truncated(OperandIndex operand, Reg temporary) {
  if (Is(operand, Types::kInt32)) return Int32OrConstant(operand);
  if (const std::optional<Reg> integer = operands_.KeptInteger(operand)) return integer->low32();
  if (const std::optional<Value> constant = ConstantOf(operand);
      constant && constant->IsNumber() && std::abs(constant->AsNumber()) < 0x1p63) {
    return static_cast<int32_t>(static_cast<int64_t>(constant->AsNumber()));
  }
  TruncateAnyValue(temporary, operand);
  return temporary.low32();
}

void CaseWriter::LoadTruncated(Reg to, OperandIndex operand) {
  a_.Move(to.low32(), Truncated(operand, to));
}

void CaseWriter::TruncateAnyValue(Reg to, OperandIndex operand) {
  const CodeLabel loaded = a_.NewLabel();
  const auto truncate = [=, this](DoubleReg number, CodeLabel miss) {
    a_.TruncateToInt64(to, number, a_.Defer([=, this] {
      // From 2^84 on a double has no bits among the low 32, and NaN also gives zero.
      constexpr int kExponentOfZeroLowBits = 1023 + 84;
      a_.MoveBits(kScratch, number);
      a_.ShiftLeft(kScratch, kScratch, 1);
      a_.ShiftRight(kScratch, kScratch, 53);
      a_.JumpIf(Below(kScratch32, kExponentOfZeroLowBits), miss);
      a_.Move(to, 0);
      a_.Jump(loaded);
    }));
    a_.ZeroExtend(to, to.low32());
  };
  if (Is(operand, Types::kDouble) || operands_.KeptDouble(operand)) {
    const DoubleReg number = Double(operand);
    truncate(number, Miss());
  } else {
    const Reg value = Boxed(operand);
    a_.JumpIf(Not(HoldsInt32(value)), a_.Defer([=, this, miss = Miss()] {
      const CodeLabel no_number = a_.NewLabel();
      a_.JumpIf(Not(HoldsNumber(value)), no_number);
      a_.UnboxDouble(kDoubleExtra, value, kScratch);
      truncate(kDoubleExtra, miss);
      a_.Jump(loaded);
      // Of the special values only `true` is odd.
      a_.Bind(no_number);
      a_.JumpIf(HoldsCell(value), miss);
      a_.And(to.low32(), value, 1);
      a_.Jump(loaded);
    }));
    a_.Move(to.low32(), value);
  }
  a_.Bind(loaded);
}

}  // namespace tickvm::js
