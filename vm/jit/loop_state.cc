#include "vm/jit/loop_state.h"

#include "vm/jit/join.h"
#include "vm/jit/transition.h"

namespace tickvm::js {
namespace {

// What the body has checked of a register that it never writes can be checked before the loop.
ValueFacts FactsOfInvariant(const ValueFacts& entry, const ValueFacts& turned, bool bets) {
  if (entry.constant) return ValueFacts::OfConstant(*entry.constant);
  ValueFacts facts{.types = entry.types, .cell_type = entry.cell_type, .function = entry.function};
  if (turned.shape == entry.shape) facts.shape = entry.shape;
  if (!bets || !IsSubset(turned.types, entry.types)) return facts;
  facts.types = turned.types;
  if (!entry.cell_type) facts.cell_type = turned.cell_type;
  if (entry.shape == ShapeId{}) facts.shape = turned.shape;
  if (entry.function == nullptr) facts.function = turned.function;
  return facts;
}

ValueFacts FactsOfVariable(const ValueFacts& entry, const ValueFacts& turned, bool bets) {
  const bool takes_its_word = bets && IsSubset(Types::kInitialized, entry.types);
  return {.types = takes_its_word ? turned.types : entry.types | turned.types,
          .shape = turned.shape == entry.shape ? entry.shape : ShapeId{}};
}

Binding Assume(const LoopKnowledge& loop, Register reg, FreeRegisters& free) {
  const Binding entry = BindingOf(loop.at_entry, reg);
  // The first pass hopes that a turn changes no type.
  const Binding turned = loop.after_turn != nullptr ? BindingOf(*loop.after_turn, reg) : entry;
  const bool is_assigned = loop.assigned.Contains(reg);
  Binding assumed{.reg = reg,
                  .facts = is_assigned ? FactsOfVariable(entry.facts, turned.facts, loop.bets)
                                       : FactsOfInvariant(entry.facts, turned.facts, loop.bets)};
  ValueFacts& facts = assumed.facts;
  if (!facts.constant) facts.types = CheckableTypes(facts.types);
  if (!IsSubset(facts.types, Types::kCell)) {
    facts.cell_type.reset();
    facts.shape = {};
  }
  if (!loop.follows_variables) facts.shape = {};
  if (facts.types != Types::kFunction) facts.function = nullptr;

  if (IsSubset(facts.types, Types::kNumber))
    assumed.double_reg = free.TakeDouble(turned.double_reg);
  if (is_assigned && assumed.has_double() && turned.facts.types == Types::kDouble) {
    facts.types = Types::kDouble;
  } else {
    assumed.word_reg = free.TakeWord(turned.word_reg);
    assumed.unboxed = facts.types == Types::kInt32 && turned.unboxed;
  }
  assumed.dirty = facts.constant || (is_assigned && assumed.is_at_hand());
  return assumed;
}

}  // namespace

Bindings AssumedAtHeader(const LoopKnowledge& loop, StateContext& context) {
  Bindings assumed;
  FreeRegisters free;
  // Where registers share a machine register, one that the loop writes gains most from keeping it.
  for (const bool of_assigned : {true, false}) {
    for (const Bindings* const known : {loop.after_turn, &loop.at_entry}) {
      if (known == nullptr) continue;
      for (const Binding& binding : *known) {
        const Register reg = binding.reg;
        if (reg == FrameState::kImmediate || !loop.live.Contains(reg) ||
            (of_assigned && !loop.follows_variables) ||
            loop.assigned.Contains(reg) != of_assigned ||
            BindingOf(assumed, reg).value != ValueId::kUnnamed) {
          continue;
        }
        assumed.emplace_back(Assume(loop, reg, free)).value = context.NewValue();
      }
    }
  }
  return assumed;
}

}  // namespace tickvm::js
