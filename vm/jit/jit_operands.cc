// An instruction's operands and result, in terms of the FrameState.

#include "vm/jit/jit_tier.h"

namespace tickvm::js {

Register JitTier::RegisterOf(OperandIndex operand) const {
  if (LetterOf(operand) != 'I') return instruction().reg(IndexOf(operand));
  return state_.BindImmediate(Value::Int32(Encoded(operand)));
}

OperandFacts JitTier::FactsOf(OperandIndex operand) const {
  const char letter = LetterOf(operand);
  if (letter == 'R') {
    const Binding binding = state_.Peek(RegisterOf(operand));
    return {binding.types, binding.constant, binding.shape};
  }
  const Value value =
      letter == 'K' ? PinnedOperand<Value>(operand) : Value::Int32(Encoded(operand));
  // A cell may move, so the code must not hold its address.
  return {TypesOfValue(value), value.IsCell() ? std::nullopt : std::optional(value)};
}

void JitTier::Learn(OperandIndex operand, Types types, ShapeId shape) {
  state_.Learn(RegisterOf(operand), types, shape);
}

Reg JitTier::BoxedOrLoaded(OperandIndex operand, Reg temporary) {
  return state_.Materialize(LetterOf(operand) == 'R'
                                ? state_.Peek(RegisterOf(operand))
                                : Binding{.constant = FactsOf(operand).constant},
                            temporary);
}

std::optional<DoubleReg> JitTier::KeptDouble(OperandIndex operand) {
  return state_.KeptDouble(RegisterOf(operand));
}

DoubleReg JitTier::NewDouble(OperandIndex operand) { return state_.NewDouble(RegisterOf(operand)); }

void JitTier::ForEachListed(OperandIndex list, ListVisitor emit) {
  for (int i = Encoded(list) - 1; i >= 0; --i) emit(BoxedOrLoaded(EntryOf(list, i), kScratch), i);
}

// Frees the machine registers of the operands that die here, so that the result can have one.
Register JitTier::Result() {
  state_.KeepOnly(node_->live_after);
  return instruction().reg(0);
}

void JitTier::SetResult(Reg boxed, Types types) {
  a_.Move(state_.DefineWord(Result(), types, /*unboxed=*/false), boxed);
}

void JitTier::SetInt32(Reg zero_extended) {
  a_.Move(state_.DefineWord(Result(), Types::kInt32, /*unboxed=*/true).low32(), zero_extended);
}

void JitTier::SetDouble(DoubleReg number) { a_.Move(state_.DefineDouble(Result()), number); }

void JitTier::CopyToResult(OperandIndex operand) {
  state_.Copy(instruction().reg(0), RegisterOf(operand));
}

}  // namespace tickvm::js
