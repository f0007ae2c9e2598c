#include "vm/jit/join.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickvm::js {
namespace {

using Paths = std::span<const FrameState* const>;

void KeepCommon(ValueFacts& mine, const ValueFacts& theirs) {
  mine.types = mine.types | theirs.types;
  mine.is_young &= theirs.is_young;
  if (mine.cell_type != theirs.cell_type) mine.cell_type.reset();
  if (mine.shape != theirs.shape) mine.shape = {};
  if (mine.constant != theirs.constant) mine.constant.reset();
  if (mine.function != theirs.function) mine.function = nullptr;
  if (mine.choices != theirs.choices) mine.choices = nullptr;
  if (mine.unmade != theirs.unmade) mine.unmade = nullptr;
  const bool are_integers = mine.integer_bits != 0 && theirs.integer_bits != 0;
  mine.integer_bits = are_integers ? std::max(mine.integer_bits, theirs.integer_bits) : 0;
}

// The model's binding, less what does not suit the other paths. Its value is unnamed unless they
// all have the same. It may still share a machine register with another value.
Binding Merge(Paths paths, const FrameState& model, Register reg) {
  const Binding mine = model.Peek(reg);
  Binding merged = mine;
  bool is_dirty_somewhere = false, has_word_if_it_matters = true, always_has_double = true;
  bool is_always_wide = true;
  for (const FrameState* const path : paths) {
    const Binding theirs = path->Peek(reg);
    KeepCommon(merged.facts, theirs.facts);
    if (theirs.value != mine.value) merged.value = ValueId::kUnnamed;
    is_dirty_somewhere |= theirs.dirty;
    // A path that has made a call can afford to load its registers again.
    has_word_if_it_matters &= theirs.has_word() || path->last_call() > model.last_call();
    always_has_double &= theirs.has_double();
    is_always_wide &= theirs.has_wide_integer();
  }
  const bool is_double = merged.facts.types == Types::kDouble;
  const bool is_merged = merged.value == ValueId::kUnnamed;
  if (is_merged) merged.dirty = is_dirty_somewhere;
  if (!is_double && !always_has_double) merged.double_reg = Binding::kNowhere;
  const bool saves_a_store =
      merged.dirty && !merged.facts.constant && !(is_double && merged.has_double());
  if (!has_word_if_it_matters && !saves_a_store) merged.word_reg = Binding::kNowhere;
  merged.unboxed &= merged.facts.types == Types::kInt32 || is_always_wide;
  return merged;
}

// Gives the values that differ from path to path machine registers of their own, while there are
// any.
void PlaceValues(Bindings& joined, StateContext& context) {
  FreeRegisters free;
  for (auto binding = joined.begin(); binding != joined.end(); ++binding) {
    const auto alias = std::ranges::find(joined.begin(), binding, binding->value, &Binding::value);
    if (binding->value != ValueId::kUnnamed && alias != binding) {
      binding->word_reg = alias->word_reg;
      binding->double_reg = alias->double_reg;
    } else {
      binding->word_reg = free.TakeWord(binding->word_reg);
      binding->double_reg = free.TakeDouble(binding->double_reg);
    }
  }
  for (Binding& binding : joined) {
    if (binding.value != ValueId::kUnnamed) continue;
    binding.value = context.NewValue();
    if (!binding.dirty || binding.is_at_hand()) continue;
    if (binding.facts.types == Types::kDouble) {
      binding.double_reg = free.TakeAnyDouble();
    } else {
      binding.word_reg = free.TakeAnyWord();
      binding.unboxed = binding.facts.types == Types::kInt32;
    }
  }
  for (Binding& binding : joined) {
    const auto holds_it = [&binding](const Binding& alias) {
      return alias.value == binding.value && !alias.dirty;
    };
    if (!binding.is_at_hand() && std::ranges::none_of(joined, holds_it)) binding.dirty = false;
  }
}

std::vector<Recollection> CommonRecollections(Paths paths, const FrameState& model,
                                              const Bindings& joined) {
  std::vector<Recollection> common;
  for (Recollection mine : model.recollections()) {
    const bool is_common = std::ranges::all_of(paths, [&mine](const FrameState* path) {
      const auto theirs =
          std::ranges::find(path->recollections(), mine.origin, &Recollection::origin);
      if (theirs == path->recollections().end() || theirs->held.value != mine.held.value) {
        return false;
      }
      KeepCommon(mine.held.facts, theirs->held.facts);
      return true;
    });
    if (!is_common) continue;
    mine.held.word_reg = mine.held.double_reg = Binding::kNowhere;
    const auto alias = std::ranges::find(joined, mine.held.value, &Binding::value);
    common.push_back({mine.origin, alias != joined.end() ? *alias : mine.held});
  }
  return common;
}

}  // namespace

int8_t FreeRegisters::Take(uint32_t& free, int8_t index) {
  if (index == Binding::kNowhere || index >= 32 || (free >> index & 1) == 0) {
    return Binding::kNowhere;
  }
  free &= ~(1U << index);
  return index;
}

int8_t FreeRegisters::TakeAnyWord() {
  return TakeWord(static_cast<int8_t>(std::countr_zero(words_)));
}

int8_t FreeRegisters::TakeAnyDouble() {
  return TakeDouble(static_cast<int8_t>(std::countr_zero(doubles_)));
}

FrameState JoinOf(Paths paths, const RegisterSet& live) {
  const FrameState& model = **std::ranges::min_element(paths, {}, &FrameState::last_call);
  if (paths.size() == 1) return model;
  // A register that the model does not bind is of unknown type, and in its slot.
  const RegisterSet kept = model.WithFields(live);
  Bindings joined;
  for (const Binding& binding : model.bindings()) {
    if (kept.Contains(binding.reg) && binding.reg != FrameState::kImmediate) {
      joined.push_back(Merge(paths, model, binding.reg));
    }
  }
  PlaceValues(joined, model.context());
  std::vector<Recollection> recollections = CommonRecollections(paths, model, joined);
  FrameState state(model.context(), std::move(joined), std::move(recollections), model.last_call());
  state.has_checked_caches = std::ranges::all_of(paths, &FrameState::has_checked_caches);
  return state;
}

}  // namespace tickvm::js
