#include "vm/jit/frame_state.h"

#include <algorithm>

#include "vm/code/frames.h"

namespace tickvm::js {
namespace {

// Bindings are searched one by one, so there must be few.
constexpr size_t kMaxBindings = 40;

constexpr auto kImmediate = static_cast<Register>(UINT32_MAX);

Mem SlotOf(Register reg) { return qword_ptr(rbp, FrameLayout::OffsetOf(reg)); }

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
    if (mine.gp != theirs.gp || mine.unboxed != theirs.unboxed) mine.gp = Binding::kNowhere;
    if (mine.xmm != theirs.xmm) mine.xmm = Binding::kNowhere;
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
  const int8_t gp = binding.gp;
  if (gp == Binding::kNowhere) return visit(binding);
  for (Binding& alias : bindings_) {
    if (alias.gp == gp) visit(alias);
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
          binding.constant || (&bank == &xmms_ && binding.gp != Binding::kNowhere);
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

Gp FrameState::Word(Register reg) {
  Binding& binding = Bind(reg);
  if (binding.gp == Binding::kNowhere) {
    const int8_t gp = Allocate(gps_);
    Materialize(binding, kValueRegisters[gp]);
    binding.gp = gp;
    binding.unboxed = false;
  }
  Hold(gps_, binding.gp);
  return kValueRegisters[binding.gp];
}

Gp FrameState::Boxed(Register reg) {
  const Gp word = Word(reg);
  if (Binding& binding = Bind(reg); binding.unboxed) {
    a_.or_(word, kNumberTag);
    ForEachAlias(binding, [](Binding& alias) { alias.unboxed = false; });
    ++version_;
  }
  return word;
}

std::optional<Xmm> FrameState::KeptDouble(Register reg) {
  const int8_t xmm = Peek(reg).xmm;
  if (xmm == Binding::kNowhere) return std::nullopt;
  Hold(xmms_, xmm);
  return DoubleRegister(xmm);
}

Xmm FrameState::NewDouble(Register reg) {
  const int8_t xmm = Allocate(xmms_);
  ForEachAlias(Bind(reg), [xmm](Binding& alias) { alias.xmm = xmm; });
  return DoubleRegister(xmm);
}

Gp FrameState::Materialize(const Binding& binding, const Gp& temporary) const {
  if (binding.gp != Binding::kNowhere) {
    if (!binding.unboxed) return kValueRegisters[binding.gp];
    a_.BoxInt32(temporary, kValueRegisters[binding.gp]);
  } else if (binding.constant) {
    a_.Load(temporary, *binding.constant);
  } else if (binding.dirty) {
    a_.BoxDouble(temporary, DoubleRegister(binding.xmm));
  } else {
    a_.mov(temporary, SlotOf(binding.reg));
  }
  return temporary;
}

void FrameState::Store(const Binding& binding) const {
  if (binding.constant && !binding.constant->IsNumber()) {
    a_.mov(SlotOf(binding.reg), binding.constant->bits());
  } else {
    a_.mov(SlotOf(binding.reg), Materialize(binding, rsi));
  }
}

Binding& FrameState::Redefine(Register reg) {
  ++version_;
  gps_.held = xmms_.held = 0;
  return Bind(reg) = {.reg = reg, .dirty = true};
}

Gp FrameState::DefineWord(Register reg, Types types, bool unboxed) {
  Binding& binding = Redefine(reg);
  binding.gp = Allocate(gps_);
  binding.types = types;
  binding.unboxed = unboxed;
  return kValueRegisters[binding.gp];
}

Xmm FrameState::DefineDouble(Register reg) {
  Binding& binding = Redefine(reg);
  binding.xmm = Allocate(xmms_);
  binding.types = Types::kDouble;
  return DoubleRegister(binding.xmm);
}

void FrameState::DefineConstant(Register reg, Value constant) {
  Binding& binding = Redefine(reg);
  binding.constant = constant;
  binding.types = TypesOfValue(constant);
}

void FrameState::Copy(Register to, Register from) {
  if (to == from) return;
  if (const Binding source = Peek(from);
      !source.constant && (source.types != Types::kDouble || source.xmm == Binding::kNowhere)) {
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
  gps_.held = xmms_.held = 0;
  ++version_;
}

void FrameState::AfterCall() {
  for (Binding& binding : bindings_) {
    binding.gp = binding.xmm = Binding::kNowhere;
    binding.shape = {};
  }
}

}  // namespace tickvm::js
