#include "vm/jit/transition.h"

#include <algorithm>
#include <utility>

namespace tickvm::js {
namespace {

// Any number can be made a double on the way.
ValueFacts NeededFor(const Binding& target) {
  ValueFacts needed = target.facts;
  if (needed.types == Types::kDouble) needed.types = Types::kNumber;
  return needed;
}

bool Implies(const ValueFacts& known, const ValueFacts& wanted) {
  return IsSubset(known.types, wanted.types) &&
         (!wanted.cell_type || wanted.cell_type == known.cell_type) &&
         (wanted.shape == ShapeId{} || wanted.shape == known.shape) &&
         (!wanted.constant || wanted.constant == known.constant) &&
         (wanted.function == nullptr || wanted.function == known.function);
}

// Does the moves as if all at once. No two have the same destination.
template <typename R>
void MoveAll(MacroAssembler& a, std::vector<std::pair<R, R>> to_from, R spare) {
  std::erase_if(to_from, [](const auto& move) { return move.first == move.second; });
  while (!to_from.empty()) {
    const auto is_read = [&to_from](R reg) {
      return std::ranges::count(to_from, reg, &std::pair<R, R>::second) != 0;
    };
    auto ready = std::ranges::find_if_not(to_from, is_read, &std::pair<R, R>::first);
    if (ready == to_from.end()) {
      // Only cycles are left.
      ready = to_from.begin();
      a.Move(spare, ready->first);
      for (auto& move : to_from) {
        if (move.second == ready->first) move.second = spare;
      }
    }
    a.Move(ready->first, ready->second);
    to_from.erase(ready);
  }
}

}  // namespace

Types CheckableTypes(Types types) {
  using enum Types;
  for (const Types whole : {kInt32, kNumber, kString, kFunction, kObject, kCell, kInitialized}) {
    if (IsSubset(types, whole)) return whole;
  }
  return kAny;
}

void EmitCheck(const FrameState& state, const Binding& binding, const ValueFacts& wanted,
               CodeLabel failure) {
  MacroAssembler& a = state.context().masm;
  const Types known = binding.facts.types;
  const Reg value = state.Materialize(binding, kResult);
  if (wanted.constant) {
    const Binding constant{.facts = ValueFacts::OfConstant(*wanted.constant)};
    return a.JumpIf(NotEqual(value, state.Materialize(constant, kScratch)), failure);
  }
  if (wanted.types == Types::kInt32) return a.JumpIf(Not(HoldsInt32(value)), failure);
  if (wanted.types == Types::kNumber) return a.JumpIf(Not(HoldsNumber(value)), failure);
  if (Overlap(known, Types::kHole)) a.JumpIf(HoldsHole(value), failure);
  if (wanted.types == Types::kInitialized) return;

  if (!IsSubset(known, Types::kCell)) a.JumpIf(Not(HoldsCell(value)), failure);
  if (wanted.shape != ShapeId{}) a.JumpIf(NotEqual(ShapeIdOf(value), wanted.shape), failure);
  if (wanted.cell_type && wanted.cell_type != binding.facts.cell_type) {
    a.JumpIf(Not(HasType(value, *wanted.cell_type)), failure);
  }
  const Types checked = wanted.cell_type ? TypesOfCell(*wanted.cell_type) : known;
  if (wanted.types == Types::kObject && !IsSubset(checked, wanted.types)) {
    a.JumpIf(Not(IsObjectCell(value)), failure);
  } else if (wanted.types != Types::kCell && !IsSubset(checked, wanted.types)) {
    const CellType type = wanted.types == Types::kString ? CellType::kString : CellType::kFunction;
    a.JumpIf(Not(HasType(value, type)), failure);
  }
  if (wanted.function != nullptr) a.JumpIf(Not(IsClosureOf(value, wanted.function)), failure);
}

Transition::Transition(FrameState from, const Bindings& to, const RegisterSet& live)
    : from_(std::move(from)) {
  const RegisterSet kept = from_.WithFields(live);
  for (const Binding& source : from_.bindings()) {
    if (!source.dirty || !kept.Contains(source.reg)) continue;
    const Binding target = BindingOf(to, source.reg);
    if (!target.dirty) stores_.push_back(source);
    // The code on an edge may be emitted only once the pass has been accepted, which is too late.
    if (source.facts.unmade != nullptr && source.facts.unmade != target.facts.unmade) {
      source.facts.unmade->escapes = true;
    }
  }
  uint32_t filled_words = 0, filled_doubles = 0;
  const auto is_first_for = [](uint32_t& filled, int8_t index) {
    return index != Binding::kNowhere &&
           (std::exchange(filled, filled | 1U << index) >> index & 1) == 0;
  };
  for (const Binding& target : to) {
    Binding source = from_.Peek(target.reg);
    if (!Implies(source.facts, NeededFor(target))) unproven_.push_back(target);
    if (is_first_for(filled_doubles, target.double_reg) && source.double_reg != target.double_reg) {
      doubles_.push_back({source, target});
    }
    if (!is_first_for(filled_words, target.word_reg) ||
        (source.word_reg == target.word_reg && source.unboxed == target.unboxed)) {
      continue;
    }
    if (!source.has_word() && !source.facts.constant && source.is_at_hand()) {
      // Its double register may be overwritten first, so it goes by way of its slot.
      if (source.dirty && target.dirty) stores_.push_back(source);
      source = {source.reg};
    }
    words_.push_back({source, target});
  }
}

void Transition::EmitChecks(CodeLabel failure) const {
  for (const Binding& target : unproven_) {
    EmitCheck(from_, from_.Peek(target.reg), NeededFor(target), failure);
  }
}

// From what has no double register.
void Transition::FillDouble(const Move& move) const {
  MacroAssembler& a = from_.context().masm;
  const DoubleReg to = DoubleRegister(move.to.double_reg);
  const ValueFacts& facts = move.from.facts;
  if (facts.constant && facts.constant->IsNumber()) {
    return a.LoadDouble(to, facts.constant->AsNumber(), kScratch);
  }
  if (move.from.has_wide_integer())
    return a.ConvertToDouble(to, kValueRegisters[move.from.word_reg]);
  const bool is_bare = move.from.has_word() && move.from.unboxed;
  a.UnboxNumber(
      to, is_bare ? kValueRegisters[move.from.word_reg] : from_.Materialize(move.from, kResult),
      is_bare ? Types::kInt32 : facts.types);
}

// What was in a machine register is in the right one by now.
void Transition::FillWord(const Move& move) const {
  MacroAssembler& a = from_.context().masm;
  const Reg to = kValueRegisters[move.to.word_reg];
  const bool is_bare = move.from.has_word() && move.from.unboxed;
  Binding moved = move.from;
  if (moved.has_word()) moved.word_reg = move.to.word_reg;
  if (!is_bare || !move.to.unboxed) from_.Materialize(moved, to);
  if (!is_bare && move.to.unboxed) a.ZeroExtend(to, to.low32());
}

// Doubles may come from words, but no word comes from a double.
void Transition::EmitMoves() const {
  MacroAssembler& a = from_.context().masm;
  for (const Binding& binding : stores_) from_.Store(binding);

  std::vector<std::pair<DoubleReg, DoubleReg>> doubles;
  for (const auto& [from, to] : doubles_) {
    if (from.has_double()) {
      doubles.emplace_back(DoubleRegister(to.double_reg), DoubleRegister(from.double_reg));
    }
  }
  MoveAll(a, std::move(doubles), kDoubleResult);
  for (const Move& move : doubles_) {
    if (!move.from.has_double()) FillDouble(move);
  }

  std::vector<std::pair<Reg, Reg>> words;
  for (const auto& [from, to] : words_) {
    if (from.has_word())
      words.emplace_back(kValueRegisters[to.word_reg], kValueRegisters[from.word_reg]);
  }
  MoveAll(a, std::move(words), kScratch);
  for (const Move& move : words_) FillWord(move);
}

}  // namespace tickvm::js
