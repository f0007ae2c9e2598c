#include "vm/jit/frame_state.h"

#include <algorithm>

#include "vm/code/frames.h"

namespace tickvm::js {
namespace {

// Bindings are searched one by one, so there must be few.
constexpr size_t kMaxBindings = 40;

// No frame has this register, so its binding can stand for an I operand.
constexpr auto kImmediate = static_cast<Register>(UINT32_MAX);

Memory SlotOf(Register reg) { return FrameSlot(FrameLayout::OffsetOf(reg)); }

}  // namespace

FrameState::FrameState(MacroAssembler& masm) : a_(masm) {
  // No instruction adds so many that a reference to a binding would be left dangling.
  bindings_.reserve(2 * kMaxBindings);
}

void FrameState::Reset(const Bindings& bindings) {
  bindings_.assign(bindings.begin(), bindings.end());
  ++version_;
}

void FrameState::Join(Bindings& joined, const Bindings& other) {
  for (Binding& mine : joined) {
    const auto found = std::ranges::find(other, mine.reg, &Binding::reg);
    const Binding theirs = found != other.end() ? *found : Binding{};
    mine.types = mine.types | theirs.types;
    if (mine.word_reg != theirs.word_reg || mine.unboxed != theirs.unboxed)
      mine.word_reg = Binding::kNowhere;
    if (mine.double_reg != theirs.double_reg) mine.double_reg = Binding::kNowhere;
    if (mine.shape != theirs.shape) mine.shape = {};
    if (mine.constant != theirs.constant) mine.constant.reset();
  }
}

Register FrameState::BindImmediate(Value constant) {
  if (Binding& binding = Bind(kImmediate); binding.constant != constant) {
    binding = {.reg = kImmediate, .types = Types::kInt32, .constant = constant};
  }
  return kImmediate;
}

Binding FrameState::Peek(Register reg) const {
  const auto found = std::ranges::find(bindings_, reg, &Binding::reg);
  return found != bindings_.end() ? *found : Binding{reg};
}

Binding& FrameState::Bind(Register reg) {
  const auto found = std::ranges::find(bindings_, reg, &Binding::reg);
  return found != bindings_.end() ? *found : bindings_.emplace_back(Binding{reg});
}

template <typename Visitor>
void FrameState::ForEachAlias(Binding& binding, Visitor visit) {
  const int8_t word_reg = binding.word_reg;
  if (word_reg == Binding::kNowhere) return visit(binding);
  for (Binding& alias : bindings_) {
    if (alias.word_reg == word_reg) visit(alias);
  }
}

void FrameState::Learn(Register reg, Types types, ShapeId shape) {
  ForEachAlias(Bind(reg), [=](Binding& alias) {
    // If the two disagree, the check has just failed for certain and what follows never runs.
    alias.types = Overlap(alias.types, types) ? alias.types & types : types;
    if (shape != ShapeId{}) alias.shape = shape;
  });
}

void FrameState::ForgetShape(ShapeId shape) {
  for (Binding& binding : bindings_) {
    if (binding.shape == shape) binding.shape = {};
  }
}

void FrameState::Hold(Bank& bank, int8_t index) {
  bank.held |= 1U << index;
  bank.last_use[index] = ++clock_;
}

// Takes a free machine register, or else saves the values in one to their slots.
int8_t FrameState::Allocate(Bank& bank) {
  uint32_t in_use = 0;
  for (const Binding& binding : bindings_) {
    if (binding.*bank.location != Binding::kNowhere) in_use |= 1U << binding.*bank.location;
  }
  int8_t best = Binding::kNowhere;
  const auto cost = [&](int i) { return (in_use >> i & 1) != 0 ? bank.last_use[i] + 1 : 0; };
  for (int i = 0; i < bank.size; ++i) {
    if ((bank.held >> i & 1) == 0 && (best == Binding::kNowhere || cost(i) < cost(best))) best = i;
  }
  VM_CHECK(best != Binding::kNowhere);
  if ((in_use >> best & 1) != 0) {
    ++version_;
    for (Binding& binding : bindings_) {
      if (binding.*bank.location != best) continue;
      const bool kept_elsewhere =
          binding.constant || (&bank == &doubles_ && binding.word_reg != Binding::kNowhere);
      if (binding.dirty && !kept_elsewhere) {
        Store(binding);
        binding.dirty = false;
      }
      binding.*bank.location = Binding::kNowhere;
    }
  }
  Hold(bank, best);
  return best;
}

Reg FrameState::Word(Register reg) {
  Binding& binding = Bind(reg);
  if (binding.word_reg == Binding::kNowhere) {
    const int8_t word_reg = Allocate(words_);
    Materialize(binding, kValueRegisters[word_reg]);
    binding.word_reg = word_reg;
    binding.unboxed = false;
  }
  Hold(words_, binding.word_reg);
  return kValueRegisters[binding.word_reg];
}

Reg FrameState::Boxed(Register reg) {
  const Reg word = Word(reg);
  if (Binding& binding = Bind(reg); binding.unboxed) {
    a_.Or(word, word, kNumberTag);
    ForEachAlias(binding, [](Binding& alias) { alias.unboxed = false; });
    ++version_;
  }
  return word;
}

std::optional<DoubleReg> FrameState::KeptDouble(Register reg) {
  const int8_t double_reg = Peek(reg).double_reg;
  if (double_reg == Binding::kNowhere) return std::nullopt;
  Hold(doubles_, double_reg);
  return DoubleRegister(double_reg);
}

DoubleReg FrameState::NewDouble(Register reg) {
  const int8_t double_reg = Allocate(doubles_);
  ForEachAlias(Bind(reg), [double_reg](Binding& alias) { alias.double_reg = double_reg; });
  return DoubleRegister(double_reg);
}

Reg FrameState::Materialize(const Binding& binding, Reg temporary) const {
  if (binding.word_reg != Binding::kNowhere) {
    if (!binding.unboxed) return kValueRegisters[binding.word_reg];
    a_.BoxInt32(temporary, kValueRegisters[binding.word_reg]);
  } else if (binding.constant) {
    a_.LoadValue(temporary, *binding.constant);
  } else if (binding.dirty) {
    a_.BoxDouble(temporary, DoubleRegister(binding.double_reg));
  } else {
    a_.Move(temporary, SlotOf(binding.reg));
  }
  return temporary;
}

void FrameState::Store(const Binding& binding) const {
  // The special values are small enough to be part of the instruction.
  if (binding.constant && !binding.constant->IsNumber()) {
    a_.Store(SlotOf(binding.reg), binding.constant->bits());
  } else {
    a_.Store(SlotOf(binding.reg), Materialize(binding, kScratch));
  }
}

Binding& FrameState::Redefine(Register reg) {
  ++version_;
  words_.held = doubles_.held = 0;
  return Bind(reg) = {.reg = reg, .dirty = true};
}

Reg FrameState::DefineWord(Register reg, Types types, bool unboxed) {
  Binding& binding = Redefine(reg);
  binding.word_reg = Allocate(words_);
  binding.types = types;
  binding.unboxed = unboxed;
  return kValueRegisters[binding.word_reg];
}

DoubleReg FrameState::DefineDouble(Register reg) {
  Binding& binding = Redefine(reg);
  binding.double_reg = Allocate(doubles_);
  binding.types = Types::kDouble;
  return DoubleRegister(binding.double_reg);
}

void FrameState::DefineConstant(Register reg, Value constant) {
  Binding& binding = Redefine(reg);
  binding.constant = constant;
  binding.types = TypesOfValue(constant);
}

// Emits no move: the two registers share a machine register, or a constant, from now on.
void FrameState::Copy(Register to, Register from) {
  if (to == from) return;
  if (const Binding source = Peek(from);
      !source.constant &&
      (source.types != Types::kDouble || source.double_reg == Binding::kNowhere)) {
    Word(from);
  }
  Binding copy = Peek(from);
  copy.reg = to;
  copy.dirty = true;
  Redefine(to) = copy;
}

void FrameState::Flush(const RegisterSet& registers) {
  for (Binding& binding : bindings_) {
    if (!binding.dirty || !registers.Contains(binding.reg)) continue;
    Store(binding);
    binding.dirty = false;
  }
}

void FrameState::KeepOnly(const RegisterSet& live) {
  std::erase_if(bindings_, [&live](const Binding& binding) {
    return !live.Contains(binding.reg) || binding.reg == kImmediate;
  });
  while (bindings_.size() > kMaxBindings) {
    if (bindings_.front().dirty) Store(bindings_.front());
    bindings_.erase(bindings_.begin());
  }
  words_.held = doubles_.held = 0;
  ++version_;
}

// A call keeps no machine register, and may give any object another shape.
void FrameState::AfterCall() {
  for (Binding& binding : bindings_) {
    binding.word_reg = binding.double_reg = Binding::kNowhere;
    binding.shape = {};
  }
}

}  // namespace tickvm::js
