// Bytecodes that jump.

#include <array>

#include "vm/codegen/x64/emitter.h"
#include "vm/runtime/leaf_functions.h"

namespace tickvm::js {
namespace {

bool IsEquality(Relation relation) { return relation >= Relation::kLooseEqual; }

Condition Int32Condition(Relation relation) {
  constexpr std::array kConditions{Condition::kL,  Condition::kLE, Condition::kG,
                                   Condition::kGE, Condition::kE,  Condition::kE};
  return kConditions[static_cast<size_t>(relation)];
}

Condition UnsignedCondition(Relation order) {
  constexpr std::array kConditions{Condition::kB, Condition::kBE, Condition::kA, Condition::kAE};
  return kConditions[static_cast<size_t>(order)];
}

}  // namespace

void Emitter::Jump() { a_.jmp(tier_.JumpTarget(0)); }

void Emitter::JumpIfTruthy(bool jump_if) {
  if (Is(0, Types::kBoolean) || (!Is(0, Types::kInt32) && tier_.Try(kFastCase))) {
    const Gp value = tier_.Boxed(0);
    Fork fork(a_, tier_, 1, jump_if);
    if (!Is(0, Types::kBoolean)) {
      a_.lea(rax, ptr(value, -static_cast<int>(Special::kFalse)));
      a_.cmp(rax, 1);
      a_.ja(tier_.Miss());
    }
    a_.test(value.r8(), 1);
    fork.Decide(Condition::kNZ);
    if (tier_.speculates()) return;
  }
  if (Is(0, Types::kInt32) || tier_.Try(kNumberCase)) {
    const Gp value = Int32(0);
    Fork fork(a_, tier_, 1, jump_if);
    a_.test(value, value);
    fork.Decide(Condition::kNZ);
    if (tier_.speculates()) return;
  }
  const auto decide_specials = [this](const Gp& value, const Fork& fork) {
    a_.cmp(value, Special::kTrue);
    a_.je(fork.If(true));
    a_.cmp(value, Special::kUndefined);
    a_.jbe(fork.If(false));
  };
  if (tier_.Try(kReferenceCase, kFastCase)) {
    const Gp value = tier_.Boxed(0);
    Fork fork(a_, tier_, 1, jump_if);
    decide_specials(value, fork);
    a_.JumpUnlessObject(value, tier_.Miss());
    fork.Decide(true);
  }
  if (tier_.Try(kStringCase, kEveryCase)) {
    const Gp value = tier_.Boxed(0);
    Fork fork(a_, tier_, 1, jump_if);
    const CodeLabel tested = a_.newLabel();
    const CodeLabel other = a_.Defer([=, this] {
      a_.test(value.r32(), value.r32());
      a_.setnz(al);
      a_.cmp(value, kNumberTag);
      const CodeLabel known = a_.newLabel();
      a_.jae(known);
      a_.mov(rsi, value);
      CallLeaf(leaf::ToBoolean);
      a_.bind(known);
      a_.test(al, al);
      a_.jmp(tested);
    });
    decide_specials(value, fork);
    a_.JumpUnlessCell(value, other);
    a_.cmp(a_.TypeOf(value), CellType::kFirstObject);
    a_.jae(fork.If(true));
    a_.cmp(a_.TypeOf(value), CellType::kString);
    a_.jne(other);
    a_.cmp(VM_FIELD(value, String, length), 0);
    a_.bind(tested);
    fork.Decide(Condition::kNZ);
  }
}

void Emitter::JumpIfSpecial(bool jump_if) {
  const Gp value = tier_.Boxed(0);
  const Quantity special = Int32OrConstant(1);
  Fork fork(a_, tier_, 2, jump_if);
  a_.Compare(value, special);
  fork.Decide(Condition::kE);
}

void Emitter::JumpIfNullish(bool jump_if) {
  const Gp value = tier_.Boxed(0);
  Fork fork(a_, tier_, 1, jump_if);
  a_.mov(rax, value);
  a_.or_(rax, Value::kUndefinedBit);
  a_.cmp(rax, Special::kUndefined);
  fork.Decide(Condition::kE);
}

void Emitter::JumpIfType(bool jump_if) {
  static constexpr std::array kTests{0, 1, 2, 3, 4, 5, 6, static_cast<int>(TypeTest::kReceiver)};
  const Gp value = tier_.Boxed(0);
  Select(Int32OrConstant(1), kTests, [&](int choice) {
    const auto test = static_cast<TypeTest>(choice);
    Fork fork(a_, tier_, 2, jump_if);
    if (test == TypeTest::kNumber) {
      a_.test(value, kNumberTag);
      return fork.Decide(Condition::kNZ);
    }
    if (test == TypeTest::kBoolean) {
      a_.lea(rax, ptr(value, -static_cast<int>(Special::kFalse)));
      a_.cmp(rax, 1);
      return fork.Decide(Condition::kBE);
    }
    if (test == TypeTest::kObjectOrNull) {
      a_.cmp(value, Special::kNull);
      a_.je(fork.If(true));
    }
    if (test == TypeTest::kObjectOrNull || test == TypeTest::kFunction) {
      a_.JumpUnlessObject(value, fork.If(false));
      a_.test(a_.FlagsOf(value), JSObject::kCallable);
      return fork.Decide(test == TypeTest::kFunction ? Condition::kNZ : Condition::kZ);
    }
    a_.JumpUnlessCell(value, fork.If(false));
    a_.cmp(a_.TypeOf(value), test == TypeTest::kString   ? CellType::kString
                             : test == TypeTest::kSymbol ? CellType::kSymbol
                             : test == TypeTest::kBigInt ? CellType::kBigInt
                                                         : CellType::kFirstObject);
    fork.Decide(test == TypeTest::kReceiver ? Condition::kAE : Condition::kE);
  });
}

void Emitter::JumpIfRelated(Relation relation, bool jump_if, NativeFunction slow) {
  if (!Is(0, Types::kDouble) && !Is(1, Types::kDouble) && tier_.Try(kFastCase)) {
    const Gp left = Int32(0);
    const Quantity right = Int32OrConstant(1);
    Fork fork(a_, tier_, 2, jump_if);
    a_.Compare(left, right);
    fork.Decide(Int32Condition(relation));
  }
  if (tier_.Try(kNumberCase, kFastCase)) {
    const Xmm left = Double(0);
    const Xmm right = Double(1);
    Fork fork(a_, tier_, 2, jump_if);
    // Only the "above" conditions are false for NaN.
    const bool swap = relation == Relation::kLess || relation == Relation::kLessOrEqual;
    a_.ucomisd(swap ? right : left, swap ? left : right);
    if (IsEquality(relation)) a_.jp(fork.If(false));
    const bool strict = relation == Relation::kLess || relation == Relation::kGreater;
    fork.Decide(IsEquality(relation) ? Condition::kE : strict ? Condition::kA : Condition::kAE);
  }
  if (!IsEquality(relation) && !Is(1, Types::kNumber) && tier_.Try(kStringCase)) {
    const Gp left = CellOfType(0, CellType::kString);
    const Gp right = CellOfType(1, CellType::kString);
    Fork fork(a_, tier_, 2, jump_if);
    OrderStrings(left, right);
    fork.Decide(UnsignedCondition(relation));
  }
  if (relation == Relation::kLooseEqual) LooseEquality(jump_if);
  if (relation == Relation::kStrictEqual) StrictEquality(jump_if);
  if (tier_.TrySlow()) {
    CallSlowPath(slow);
    Fork fork(a_, tier_, 2, jump_if);
    a_.test(al, 1);
    fork.Decide(Condition::kNZ);
  }
}

void Emitter::LooseEquality(bool jump_if) {
  if (Is(1, Types::kInt32) && !tier_.speculates()) return;
  if (tier_.Try(kReferenceCase)) {
    // Each side is an object, or nullish and then taken as undefined; or both are booleans.
    const Gp left = tier_.Boxed(0);
    const Gp right = tier_.Boxed(1);
    Fork fork(a_, tier_, 2, jump_if);
    const CodeLabel miss = tier_.Miss();
    for (const auto& [side, identity] : {std::pair{left, rax}, std::pair{right, rcx}}) {
      const CodeLabel known = a_.newLabel();
      a_.mov(identity, side);
      a_.JumpUnlessCell(side, a_.Defer([=, this, identity = identity] {
        a_.or_(identity, Value::kUndefinedBit);
        a_.cmp(identity, Special::kUndefined);
        a_.je(known);
        a_.lea(rax, ptr(left, -static_cast<int>(Special::kFalse)));
        a_.lea(rcx, ptr(right, -static_cast<int>(Special::kFalse)));
        a_.mov(rdx, rax);
        a_.or_(rdx, rcx);
        a_.cmp(rdx, 1);
        a_.ja(miss);
        a_.cmp(eax, ecx);
        a_.je(fork.If(true));
        a_.jmp(fork.If(false));
      }));
      a_.cmp(a_.TypeOf(side), CellType::kFirstObject);
      a_.jb(miss);
      a_.bind(known);
    }
    a_.cmp(rax, rcx);
    fork.Decide(Condition::kE);
  }
  if (tier_.Try(kStringCase)) {
    const Gp left = CellOfType(0, CellType::kString);
    const Gp right = CellOfType(1, CellType::kString);
    Fork fork(a_, tier_, 2, jump_if);
    a_.cmp(left, right);
    a_.je(fork.If(true));
    DecideStringEquality(left, right, fork);
  }
}

void Emitter::StrictEquality(bool jump_if) {
  if (tier_.Try(kReferenceCase)) {
    const Gp left = Object(0);
    const Gp right = tier_.Boxed(1);
    Fork fork(a_, tier_, 2, jump_if);
    a_.cmp(left, right);
    fork.Decide(Condition::kE);
  }
  // Everything but doubles on both sides, a double beside an int32, and two BigInts.
  if (tier_.Try(kStringCase, kReferenceCase | kFastCase)) {
    const Gp left = tier_.Boxed(0);
    const Gp right = tier_.Boxed(1);
    Fork fork(a_, tier_, 2, jump_if);
    const CodeLabel miss = tier_.Miss();
    const CodeLabel not_cells = a_.Defer([=, this] {
      const CodeLabel by_bits = a_.newLabel();
      for (const Gp& side : {left, right}) {
        a_.test(side, kNumberTag);
        a_.jz(by_bits);
      }
      a_.cmp(left, kNumberTag);
      a_.jb(miss);
      a_.cmp(right, kNumberTag);
      a_.jb(miss);
      a_.bind(by_bits);
      a_.cmp(left, right);
      a_.je(fork.If(true));
      a_.jmp(fork.If(false));
    });
    if (!Is(0, Types::kCell)) a_.JumpUnlessCell(left, not_cells);
    if (!Is(1, Types::kCell)) a_.JumpUnlessCell(right, fork.If(false));
    a_.cmp(left, right);
    a_.je(fork.If(true));
    if (!Is(1, Types::kString)) {
      a_.cmp(a_.TypeOf(right), CellType::kBigInt);
      a_.je(miss);
      a_.cmp(a_.TypeOf(right), CellType::kString);
      a_.jne(fork.If(false));
    }
    a_.cmp(a_.TypeOf(left), CellType::kString);
    a_.jne(fork.If(false));
    DecideStringEquality(left, right, fork);
  }
}

void Emitter::Switch() {
  const Gp value = tier_.Boxed(0);
  const Quantity base = Int32OrConstant(1);
  const CodeLabel no_jump = a_.newLabel();
  const CodeLabel loaded = a_.newLabel();
  tier_.PrepareTable(2);
  if (!Is(0, Types::kInt32)) {
    a_.cmp(value, kNumberTag);
    a_.jb(a_.Defer([=, this] {
      a_.test(value, kNumberTag);
      a_.jz(no_jump);
      a_.UnboxDouble(xmm0, value, rcx);
      a_.ConvertToInt32(ecx, xmm0, no_jump);
      a_.jmp(loaded);
    }));
  }
  a_.mov(ecx, value.r32());
  a_.bind(loaded);
  a_.Load(eax, base);
  a_.sub(ecx, eax);
  a_.Compare(ecx, tier_.ListSize(2, rax));
  a_.jae(no_jump);
  tier_.JumpByTable(2);
  a_.bind(no_jump);
  tier_.Done();
}

}  // namespace tickvm::js
