#include "vm/interpreter/generic_tier.h"

#include <utility>

namespace tickvm::js {

// Each case begins where the one before it misses.
bool GenericTier::Try(Cases self, Cases) {
  a_.Bind(std::exchange(miss_, a_.NewLabel()));
  current_case_ = self;
  return true;
}

bool GenericTier::TryLast(Cases noted) {
  has_last_case_ = true;
  a_.Bind(miss_);
  Note(noted);
  return TryPostponed();
}

bool GenericTier::TryPostponed() {
  a_.Bind(postponed_);
  current_case_ = kNoCase;
  return true;
}

ValueFacts GenericTier::FactsOf(OperandIndex operand) const {
  const char letter = signature_[IndexOf(operand)];
  return {.types = letter == 'I' || letter == 'F' ? Types::kInt32 : Types::kAny};
}

Reg GenericTier::Boxed(OperandIndex operand) {
  const Reg word = Word(operand);
  if (signature_[IndexOf(operand)] == 'I') a_.Or(word, word, kNumberTag);
  return word;
}

void GenericTier::SetInt32(Reg zero_extended) {
  a_.BoxInt32(kResult, zero_extended);
  SetResult(kResult, Types::kInt32);
}

void GenericTier::SetDouble(DoubleReg number) {
  a_.BoxDouble(kResult, number);
  SetResult(kResult, Types::kDouble);
}

void GenericTier::SetConstant(Value no_cell) {
  a_.LoadValue(kResult, no_cell);
  SetResult(kResult, Types::kAny);
}

}  // namespace tickvm::js
