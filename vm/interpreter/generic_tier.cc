#include "vm/interpreter/generic_tier.h"

#include <utility>

namespace tickvm::js {

bool GenericTier::Try(Cases self, Cases) {
  a_.bind(std::exchange(miss_, a_.newLabel()));
  current_case_ = self;
  return true;
}

bool GenericTier::TrySlow(Cases noted) {
  has_slow_case_ = true;
  a_.bind(miss_);
  Note(noted);
  return TryRare();
}

bool GenericTier::TryRare() {
  a_.bind(postponed_);
  current_case_ = kNoCase;
  return true;
}

Types GenericTier::TypesOf(int operand) const {
  return signature_[operand] == 'I' || signature_[operand] == 'F' ? Types::kInt32 : Types::kAny;
}

Gp GenericTier::Boxed(int operand) {
  if (signature_[operand] == 'I') a_.or_(Word(operand), kNumberTag);
  return Word(operand);
}

void GenericTier::SetInt32(const Gp& zero_extended) {
  a_.BoxInt32(rax, zero_extended.r64());
  SetResult(rax, Types::kInt32);
}

void GenericTier::SetDouble(const Xmm& number) {
  a_.BoxDouble(rax, number);
  SetResult(rax, Types::kDouble);
}

void GenericTier::SetConstant(Value no_cell) {
  a_.Load(rax, no_cell);
  SetResult(rax, Types::kAny);
}

}  // namespace tickvm::js
