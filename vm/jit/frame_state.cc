#include "vm/jit/frame_state.h"

#include <algorithm>
#include <utility>

#include "vm/code/frames.h"

namespace tickvm::js {
namespace {

// Both are searched one by one, so there must be few.
constexpr size_t kMaxBindings = 48;
constexpr size_t kMaxRecollections = 16;

Memory SlotOf(Register reg) { return FrameSlot(FrameLayout::OffsetOf(reg)); }

bool IsSpecial(Value value) { return !value.IsNumber() && !value.IsCell(); }

// Whether a store to the one may be a store to the other, whatever their holders.
bool MayBeSame(const Variable& a, const Variable& b) {
  using enum Variable::Kind;
  // The global object keeps its properties in overflow slots.
  if (a.kind != b.kind) return std::minmax(a.kind, b.kind) == std::minmax(kOverflowSlot, kGlobal);
  return a.which == b.which;
}

}  // namespace

Binding BindingOf(const Bindings& bindings, Register reg) {
  const auto found = std::ranges::find(bindings, reg, &Binding::reg);
  return found != bindings.end() ? *found : Binding{reg};
}

FrameState::FrameState(StateContext& context, Bindings bindings,
                       std::vector<Recollection> recollections, uint32_t last_call)
    : context_(&context),
      bindings_(std::move(bindings)),
      recollections_(std::move(recollections)),
      last_call_(last_call) {
  Changed();
}

template <typename Visitor>
void FrameState::ForEachValue(Visitor visit) {
  for (Binding& binding : bindings_) visit(binding);
  for (Recollection& recollection : recollections_) visit(recollection.held);
}

template <typename Visitor>
void FrameState::ForEachAlias(ValueId value, Visitor visit) {
  ForEachValue([&](Binding& alias) {
    if (alias.value == value) visit(alias);
  });
}

Register FrameState::BindImmediate(Value constant) {
  if (Binding& binding = Bind(kImmediate); binding.facts.constant != constant) {
    binding = {.reg = kImmediate,
               .value = context_->NewValue(),
               .facts = ValueFacts::OfConstant(constant)};
  }
  return kImmediate;
}

Binding& FrameState::Bind(Register reg) {
  const auto found = std::ranges::find(bindings_, reg, &Binding::reg);
  return found != bindings_.end() ? *found
                                  : bindings_.emplace_back(Binding{reg, context_->NewValue()});
}

void FrameState::Learn(Register reg, const ValueFacts& facts) {
  ForEachAlias(ValueOf(reg), [&facts](Binding& alias) {
    ValueFacts& known = alias.facts;
    // If the two disagree, the check has just failed for certain and what follows never runs.
    known.types = Overlap(known.types, facts.types) ? known.types & facts.types : facts.types;
    known.is_young |= facts.is_young;
    if (facts.integer_bits != 0) known.integer_bits = facts.integer_bits;
    if (facts.cell_type) known.cell_type = facts.cell_type;
    if (facts.shape != ShapeId{}) known.shape = facts.shape;
    if (facts.constant) known.constant = facts.constant;
    if (facts.function != nullptr) known.function = facts.function;
    if (facts.choices != nullptr) known.choices = facts.choices;
  });
}

void FrameState::ForgetShape(ShapeId shape) {
  ForEachValue([shape](Binding& binding) {
    if (binding.facts.shape == shape && binding.facts.unmade == nullptr) binding.facts.shape = {};
  });
}

void FrameState::Hold(Bank& bank, int8_t index) {
  bank.held |= 1U << index;
  bank.last_use[index] = ++context_->clock;
}

// The best is a free machine register, and the one that the loop's header has for `reg`. Next comes
// one that holds only a recollection.
int8_t FrameState::Choose(const Bank& bank, Register reg) const {
  const auto bit_of = [&bank](const Binding& binding) {
    return binding.*bank.location != Binding::kNowhere ? 1U << binding.*bank.location : 0;
  };
  uint32_t in_use = 0, recollected = 0, wanted_for_it = 0, wanted = 0;
  for (const Binding& binding : bindings_) in_use |= bit_of(binding);
  for (const Recollection& recollection : recollections_) recollected |= bit_of(recollection.held);
  if (context_->wanted != nullptr) {
    for (const Binding& binding : *context_->wanted) {
      (binding.reg == reg ? wanted_for_it : wanted) |= bit_of(binding);
    }
  }
  int8_t best = Binding::kNowhere;
  uint64_t least = UINT64_MAX;
  const bool has_free = (~(in_use | bank.held) & ((1U << bank.size) - 1)) != 0;
  for (int8_t i = 0; i < bank.size; ++i) {
    const auto is_in = [i](uint32_t set) { return (set >> i & 1) != 0; };
    if (is_in(bank.held) || (has_free && is_in(in_use))) continue;
    const uint64_t rank = !has_free ? CostOfEvicting(bank, i)
                          : is_in(wanted_for_it)
                              ? 0
                              : 1 + (is_in(wanted) ? 1 : 0) + (is_in(recollected) ? 2 : 0);
    const uint64_t cost = rank << 32 | (is_in(in_use | recollected) ? bank.last_use[i] : 0);
    if (cost < least) {
      least = cost;
      best = i;
    }
  }
  VM_CHECK(best != Binding::kNowhere);
  return best;
}

// The sooner it is read again the higher, and higher if it must be stored.
uint64_t FrameState::CostOfEvicting(const Bank& bank, int8_t index) const {
  if (!context_->distance_to_read) return 0;
  uint32_t nearest = StateContext::kFarAway;
  bool has_home = false;
  for (const Binding& binding : bindings_) {
    if (binding.*bank.location != index) continue;
    nearest = std::min(nearest, context_->distance_to_read(binding.reg));
    has_home |= !binding.dirty || binding.facts.constant;
  }
  return 2 * StateContext::kFarAway - nearest * (has_home ? 2 : 1);
}

void FrameState::Vacate(Bank& bank, int8_t index) {
  if (const auto user = std::ranges::find(bindings_, index, bank.location);
      user != bindings_.end()) {
    Binding without = *user;
    without.*bank.location = Binding::kNowhere;
    if (!without.is_at_hand()) Save(*user);
    Changed();
  }
  ForEachValue([&](Binding& binding) {
    if (binding.*bank.location == index) binding.*bank.location = Binding::kNowhere;
  });
}

int8_t FrameState::Allocate(Bank& bank, Register reg, std::optional<int8_t> at) {
  const int8_t chosen = at ? *at : Choose(bank, reg);
  Vacate(bank, chosen);
  Hold(bank, chosen);
  return chosen;
}

std::optional<int8_t> FrameState::Reserve(Bank& bank, const Outlook& outlook) {
  const RegisterSet kept = WithFields(outlook.kept);
  uint32_t in_use = 0, needed = 0;
  for (const Binding& binding : bindings_) {
    if (binding.*bank.location == Binding::kNowhere) continue;
    in_use |= 1U << binding.*bank.location;
    if (binding.reg != kImmediate && kept.Contains(binding.reg))
      needed |= 1U << binding.*bank.location;
  }
  const uint32_t all = (1U << bank.size) - 1;
  const uint32_t free = all & ~(in_use | bank.held);
  for (const Register reg : outlook.expendable) {
    const Binding operand = Peek(reg);
    const int8_t index = operand.*bank.location;
    if (index == Binding::kNowhere || (needed >> index & 1) != 0) continue;
    // Rather than lose a variable's value, take a register that has none.
    const auto holds_it = [&](const Recollection& r) { return r.held.value == operand.value; };
    if (free == 0 || reg == outlook.result || std::ranges::none_of(recollections_, holds_it))
      return index;
  }
  // A register that is about to be freed costs a move, which is less than a store.
  if (free == 0 && (needed != all || bank.held == all)) return std::nullopt;
  return Allocate(bank, outlook.result);
}

const Binding* FrameState::StoredAlias(ValueId value) const {
  const auto found = std::ranges::find_if(
      bindings_, [value](const Binding& alias) { return alias.value == value && !alias.dirty; });
  return found != bindings_.end() ? &*found : nullptr;
}

// Sees that some slot holds the value: the lowest, since a caller's registers outlive a callee's.
void FrameState::Save(const Binding& binding) {
  if (binding.facts.constant || StoredAlias(binding.value) != nullptr) return;
  Binding* lowest = nullptr;
  for (Binding& alias : bindings_) {
    if (alias.value == binding.value && (!lowest || alias.reg < lowest->reg)) lowest = &alias;
  }
  Store(*lowest);
  lowest->dirty = false;
}

Reg FrameState::Word(Register reg) {
  Binding& binding = Bind(reg);
  if (!binding.has_word()) {
    const int8_t word_reg = Allocate(words_, reg);
    Materialize(binding, kValueRegisters[word_reg]);
    ForEachAlias(binding.value, [word_reg](Binding& alias) {
      alias.word_reg = word_reg;
      alias.unboxed = false;
    });
  }
  Hold(words_, binding.word_reg);
  return kValueRegisters[binding.word_reg];
}

Reg FrameState::Boxed(Register reg) {
  const Reg word = Word(reg);
  if (const Binding& binding = Bind(reg); binding.unboxed) {
    Materialize(binding, word);
    ForEachAlias(binding.value, [](Binding& alias) { alias.unboxed = false; });
    Changed();
  }
  return word;
}

std::optional<DoubleReg> FrameState::KeptDouble(Register reg) {
  const int8_t double_reg = Peek(reg).double_reg;
  if (double_reg == Binding::kNowhere) return std::nullopt;
  Hold(doubles_, double_reg);
  return DoubleRegister(double_reg);
}

std::optional<Reg> FrameState::KeptInteger(Register reg) {
  return Peek(reg).has_wide_integer() ? std::optional(Word(reg)) : std::nullopt;
}

DoubleReg FrameState::NewDouble(Register reg) {
  const int8_t double_reg = Allocate(doubles_, reg);
  ForEachAlias(ValueOf(reg), [double_reg](Binding& alias) { alias.double_reg = double_reg; });
  return DoubleRegister(double_reg);
}

Memory FrameState::WordOfConstant(Value constant) const {
  return At(kIsolate, static_cast<int32_t>(context_->pin(constant)));
}

Reg FrameState::Materialize(const Binding& binding, Reg temporary) const {
  const std::optional<Value>& constant = binding.facts.constant;
  if (binding.facts.unmade != nullptr) {
    binding.facts.unmade->escapes = true;
  } else if (binding.has_wide_integer()) {
    masm().ConvertToDouble(kDoubleScratch, kValueRegisters[binding.word_reg]);
    masm().BoxDouble(temporary, kDoubleScratch);
  } else if (binding.has_word()) {
    if (!binding.unboxed) return kValueRegisters[binding.word_reg];
    masm().BoxInt32(temporary, kValueRegisters[binding.word_reg]);
  } else if (constant && constant->IsCell()) {
    masm().Move(temporary, WordOfConstant(*constant));
  } else if (constant) {
    masm().LoadValue(temporary, *constant);
  } else if (binding.is_at_hand()) {
    masm().BoxDouble(temporary, DoubleRegister(binding.double_reg));
  } else {
    masm().Move(temporary, SlotOf(binding.dirty ? StoredAlias(binding.value)->reg : binding.reg));
  }
  return temporary;
}

void FrameState::Store(const Binding& binding) const {
  // The special values are small enough to be part of the instruction.
  if (binding.facts.constant && IsSpecial(*binding.facts.constant)) {
    masm().Store(SlotOf(binding.reg), binding.facts.constant->bits());
  } else {
    masm().Store(SlotOf(binding.reg), Materialize(binding, kScratch));
  }
}

Recovery FrameState::RecoveryOf(const Binding& binding) const {
  using enum Recovery::From;
  const Register reg = binding.reg;
  const std::optional<Value>& constant = binding.facts.constant;
  if (constant && constant->IsInt32()) return {reg, kInt32, constant->AsInt32()};
  if (constant && IsSpecial(*constant))
    return {reg, kSpecial, static_cast<int32_t>(constant->bits())};
  if (constant) return {reg, kPinnedWord, static_cast<int32_t>(context_->pin(*constant))};
  if (binding.has_wide_integer()) return {reg, kBareInt64, binding.word_reg};
  if (binding.has_word()) return {reg, binding.unboxed ? kBareInt32 : kBoxedWord, binding.word_reg};
  if (binding.is_at_hand()) return {reg, kDouble, binding.double_reg};
  return {reg, kOtherSlot, static_cast<int32_t>(StoredAlias(binding.value)->reg)};
}

// A value whose only home is a dropped register's slot is first copied to one that stays.
template <typename Predicate>
void FrameState::Drop(Predicate is_dropped) {
  for (Binding& binding : bindings_) {
    if (!binding.dirty || binding.is_at_hand() || is_dropped(binding)) continue;
    if (std::ranges::none_of(bindings_, [&](const Binding& alias) {
          return alias.value == binding.value && !alias.dirty && !is_dropped(alias);
        })) {
      Store(binding);
      binding.dirty = false;
    }
  }
  std::erase_if(bindings_, is_dropped);
  words_.held = doubles_.held = 0;
  Changed();
}

Binding& FrameState::Redefine(Register reg) {
  Drop([reg](const Binding& binding) { return binding.reg == reg; });
  return bindings_.emplace_back(Binding{.reg = reg, .value = context_->NewValue(), .dirty = true});
}

Reg FrameState::DefineWord(Register reg, Types types, bool unboxed, std::optional<int8_t> at) {
  Binding& binding = Redefine(reg);
  binding.word_reg = Allocate(words_, reg, at);
  binding.facts.types = types;
  binding.unboxed = unboxed;
  return kValueRegisters[binding.word_reg];
}

DoubleReg FrameState::DefineDouble(Register reg, std::optional<int8_t> at) {
  Binding& binding = Redefine(reg);
  binding.double_reg = Allocate(doubles_, reg, at);
  binding.facts.types = Types::kDouble;
  return DoubleRegister(binding.double_reg);
}

void FrameState::DefineConstant(Register reg, Value constant) {
  Redefine(reg).facts = ValueFacts::OfConstant(constant);
}

void FrameState::DefineVirtual(Register reg, const VirtualObject& object, ShapeId shape) {
  Redefine(reg).facts = {.types = Types::kOtherObject, .shape = shape, .unmade = &object};
}

RegisterSet FrameState::FieldsOf(const RegisterSet& registers) const {
  RegisterSet fields;
  for (const Binding& binding : bindings_) {
    const VirtualObject* const object = binding.facts.unmade;
    if (object == nullptr || !registers.Contains(binding.reg)) continue;
    for (uint32_t i = 0; i < object->field_count; ++i) fields.Set(object->Field(i), true);
  }
  return fields;
}

std::optional<uint32_t> FrameState::FreeFields(uint32_t count) const {
  const RegisterSet taken = FieldsOf(RegisterSet::All());
  uint32_t first = VirtualObject::kFirstField;
  for (uint32_t i = first; i < RegisterSet::kTracked && i - first < count; ++i) {
    if (taken.Contains(static_cast<Register>(i))) first = i + 1;
  }
  return first + count <= RegisterSet::kTracked ? std::optional(first) : std::nullopt;
}

void FrameState::Assign(Register to, Binding source) {
  if (Peek(to).value == source.value) return;
  source.reg = to;
  source.dirty = true;
  Redefine(to) = source;
}

// Emits no move: the two registers share the value from now on.
void FrameState::Copy(Register to, Register from) { Assign(to, Bind(from)); }

bool FrameState::TryRecall(Register to, const HeldVariable& origin) {
  const auto found = std::ranges::find(recollections_, origin, &Recollection::origin);
  if (found == recollections_.end() || !found->held.is_at_hand()) return false;
  Assign(to, found->held);
  return true;
}

void FrameState::RememberLoad(Register reg, const HeldVariable& origin) {
  const auto found = std::ranges::find(recollections_, origin, &Recollection::origin);
  if (found == recollections_.end()) return RememberStore(reg, origin);
  // It is a value that was checked before, and needs no checks again.
  Binding& loaded = Bind(reg);
  ForEachAlias(found->held.value, [&loaded](Binding& alias) {
    alias.word_reg = loaded.word_reg;
    alias.unboxed = false;
  });
  loaded.value = found->held.value;
  loaded.double_reg = found->held.double_reg;
  loaded.facts = found->held.facts;
}

void FrameState::RememberStore(Register reg, const HeldVariable& origin) {
  if (recollections_.size() == kMaxRecollections) recollections_.erase(recollections_.begin());
  recollections_.push_back({origin, Bind(reg)});
}

void FrameState::ForgetVariable(const Variable& variable) {
  std::erase_if(recollections_, [&variable](const Recollection& recollection) {
    return MayBeSame(recollection.origin.variable, variable);
  });
}

void FrameState::Flush(const RegisterSet& registers) {
  for (Binding& binding : bindings_) {
    if (!binding.dirty || !registers.Contains(binding.reg)) continue;
    Store(binding);
    binding.dirty = false;
  }
}

void FrameState::KeepOnly(const RegisterSet& live) {
  Drop([kept = WithFields(live)](const Binding& binding) {
    return !kept.Contains(binding.reg) || binding.reg == kImmediate;
  });
  while (bindings_.size() > kMaxBindings) {
    if (bindings_.front().dirty) Store(bindings_.front());
    Drop(
        [oldest = bindings_.front().reg](const Binding& binding) { return binding.reg == oldest; });
  }
}

// A call keeps no machine register, and may collect, write any variable and change any shape.
void FrameState::PrepareForCall() {
  // The collector reads the slots of untracked registers whatever a site says.
  Flush(RegisterSet());
  for (const Binding& binding : bindings_) {
    if (binding.dirty) Save(binding);
  }
  for (Binding& binding : bindings_) {
    binding.word_reg = binding.double_reg = Binding::kNowhere;
    binding.facts.shape = {};
    binding.facts.is_young = false;
  }
  recollections_.clear();
  has_checked_caches = false;
  Changed();
  last_call_ = context_->clock;
}

}  // namespace tickvm::js
