// Bytecodes that jump. In a test of truth, kNumberCase is for an int32 and kHoleCase for any
// number.

#include <array>
#include <utility>

#include "vm/codegen/emitter.h"

namespace tickvm::js {
namespace {

// Of the jumps that test one value, and of those that compare two.
constexpr OperandIndex kTested{0}, kTargetOfTest{1};
constexpr OperandIndex kFirstCompared{0}, kSecondCompared{1}, kTargetOfComparison{2};

bool IsEquality(Relation relation) { return relation >= Relation::kLooseEqual; }

Test SignedTestFor(Relation relation) {
  constexpr std::array kTests{Test::kLess,           Test::kLessOrEqual, Test::kGreater,
                              Test::kGreaterOrEqual, Test::kEqual,       Test::kEqual};
  return kTests[static_cast<size_t>(relation)];
}

DoubleCondition DoubleConditionFor(Relation relation, DoubleReg left, DoubleReg right) {
  // clang-format off
  switch (relation) {
    case Relation::kLess: return {right, DoubleTest::kGreater, left};
    case Relation::kLessOrEqual: return {right, DoubleTest::kGreaterOrEqual, left};
    case Relation::kGreater: return {left, DoubleTest::kGreater, right};
    case Relation::kGreaterOrEqual: return {left, DoubleTest::kGreaterOrEqual, right};
    default: return {left, DoubleTest::kEqual, right};
  }
  // clang-format on
}

// Puts in `to` 0 for false, 1 for true, and more for any other value.
void LoadTruth(MacroAssembler& a, Reg to, Reg value) { a.Subtract(to, value, Special::kFalse); }

// True if the value is of the first types, and false if it is of none of the second.
std::optional<bool> KnownToBe(const ValueFacts& value, Types surely, Types possibly) {
  if (IsSubset(value.types, surely)) return true;
  return Overlap(value.types, possibly) ? std::nullopt : std::optional(false);
}

std::optional<bool> KnownTruth(const ValueFacts& value) {
  if (value.constant && value.constant->IsBoolean()) return value.constant->IsTrue();
  if (value.constant && value.constant->IsInt32()) return value.constant->AsInt32() != 0;
  if (IsSubset(value.types, Types::kNullish)) return false;
  return KnownToBe(value, Types::kObject, Types::kAny);
}

std::optional<bool> KnownType(const ValueFacts& value, TypeTest test) {
  using enum Types;
  // clang-format off
  switch (test) {
    case TypeTest::kNumber: return KnownToBe(value, kNumber, kNumber);
    case TypeTest::kString: return KnownToBe(value, kString, kString);
    case TypeTest::kBoolean: return KnownToBe(value, kBoolean, kBoolean);
    case TypeTest::kFunction: return KnownToBe(value, kFunction, kObject);
    case TypeTest::kReceiver: return KnownToBe(value, kObject, kObject);
    case TypeTest::kObjectOrNull: return KnownToBe(value, Types{}, kOtherObject | kNullish);
    default: return KnownToBe(value, Types{}, kSymbolOrBigInt);
  }
  // clang-format on
}

std::optional<bool> KnownRelation(Relation relation, std::optional<Value> left,
                                  std::optional<Value> right) {
  if (!left || !right) return std::nullopt;
  const bool by_identity =
      (left->IsInt32() && right->IsInt32()) || (left->IsObject() && right->IsObject());
  return by_identity && IsEquality(relation) ? std::optional(*left == *right) : std::nullopt;
}

}  // namespace

void Emitter::Jump() { control_.Goto(OperandAt(0)); }

void Emitter::JumpIfTruthy(bool jump_if) {
  if (TryKnownOutcome(KnownTruth(operands_.FactsOf(kTested)), kTargetOfTest, jump_if)) return;
  if (Is(kTested, Types::kBoolean) || (!Is(kTested, Types::kInt32) && Try(kFastCase))) {
    const Reg value = Boxed(kTested);
    const Fork fork = ForkTo(kTargetOfTest, jump_if);
    if (!Is(kTested, Types::kBoolean)) {
      LoadTruth(a_, kResult, value);
      a_.JumpIf(Above(kResult, 1), Miss());
    }
    fork.Decide(AnyBits(value, 1));
    if (feedback().speculates) return;
  }
  if (Is(kTested, Types::kInt32) || (!Is(kTested, Types::kDouble) && Try(kNumberCase))) {
    const Reg value = Int32(kTested);
    ForkTo(kTargetOfTest, jump_if).Decide(NotEqual(value, 0));
    if (feedback().speculates) return;
  }
  const auto decide_specials = [this](Reg value, const Fork& fork) {
    a_.JumpIf(Equal(value, Special::kTrue), fork.If(true));
    a_.JumpIf(BelowOrEqual(value, Special::kUndefined), fork.If(false));
  };
  if (Try(kReferenceCase, kFastCase)) {
    const Reg value = Boxed(kTested);
    const Fork fork = ForkTo(kTargetOfTest, jump_if);
    decide_specials(value, fork);
    a_.JumpUnlessObject(value, Miss());
    fork.Decide(true);
  }
  if (Try(kHoleCase, kNumberCase)) {
    const DoubleReg number = Double(kTested);
    const Fork fork = ForkTo(kTargetOfTest, jump_if);
    a_.Apply(DoubleFunction::kAbs, kDoubleResult, number);
    a_.ClearVector(kDoubleExtra);
    fork.Decide(DoubleCondition{kDoubleResult, DoubleTest::kGreater, kDoubleExtra});
  }
  if (Try(kStringCase, kEveryCase)) {
    const Reg value = Boxed(kTested);
    const Fork fork = ForkTo(kTargetOfTest, jump_if);
    const CodeLabel other = a_.Defer([=, this] {
      const CodeLabel no_int32 = a_.NewNearLabel();
      a_.JumpIf(Not(HoldsInt32(value)), no_int32);
      a_.JumpIf(NotEqual(value.low32(), 0), fork.If(true));
      a_.Jump(fork.If(false));
      a_.Bind(no_int32);
      a_.Move(kFirstForRoutine, value);
      CallLeaf(Routine::kToBoolean);
      a_.JumpIf(ReturnedTrue(), fork.If(true));
      a_.Jump(fork.If(false));
    });
    decide_specials(value, fork);
    a_.JumpIf(Not(HoldsCell(value)), other);
    a_.JumpIf(IsObjectCell(value), fork.If(true));
    a_.JumpIf(Not(HasType(value, CellType::kString)), other);
    fork.Decide(NotEqual(VM_FIELD(value, String, length), 0));
  }
}

void Emitter::JumpIfSpecial(bool jump_if) {
  if (const std::optional<Value> bits = ConstantOf(kSecondCompared)) {
    const Value wanted(static_cast<Special>(bits->AsInt32()));
    const ValueFacts facts = operands_.FactsOf(kFirstCompared);
    const std::optional<bool> is_it =
        facts.constant ? facts.constant == wanted : KnownToBe(facts, Types{}, TypesOfValue(wanted));
    if (TryKnownOutcome(is_it, kTargetOfComparison, jump_if)) return;
  }
  const Reg value = Boxed(kFirstCompared);
  const Source special = Int32OrConstant(kSecondCompared);
  ForkTo(kTargetOfComparison, jump_if).Decide(Equal(value, special));
}

void Emitter::JumpIfNullish(bool jump_if) {
  const ValueFacts facts = operands_.FactsOf(kTested);
  if (TryKnownOutcome(KnownToBe(facts, Types::kNullish, Types::kNullish), kTargetOfTest, jump_if)) {
    return;
  }
  const Reg value = Boxed(kTested);
  const Fork fork = ForkTo(kTargetOfTest, jump_if);
  a_.Or(kResult, value, Value::kUndefinedBit);
  fork.Decide(Equal(kResult, Special::kUndefined));
}

void Emitter::JumpIfType(bool jump_if) {
  static constexpr std::array kTests{0, 1, 2, 3, 4, 5, 6, static_cast<int>(TypeTest::kReceiver)};
  if (const std::optional<Value> test = ConstantOf(kSecondCompared)) {
    const std::optional<bool> passes =
        KnownType(operands_.FactsOf(kFirstCompared), static_cast<TypeTest>(test->AsInt32()));
    if (TryKnownOutcome(passes, kTargetOfComparison, jump_if)) return;
  }
  const Reg value = Boxed(kFirstCompared);
  Select(Int32OrConstant(kSecondCompared), kTests, [&](int choice) {
    const auto test = static_cast<TypeTest>(choice);
    const Fork fork = ForkTo(kTargetOfComparison, jump_if);
    if (test == TypeTest::kNumber) return fork.Decide(HoldsNumber(value));
    if (test == TypeTest::kBoolean) {
      LoadTruth(a_, kResult, value);
      return fork.Decide(BelowOrEqual(kResult, 1));
    }
    if (test == TypeTest::kObjectOrNull) a_.JumpIf(Equal(value, Special::kNull), fork.If(true));
    if (test == TypeTest::kObjectOrNull || test == TypeTest::kFunction) {
      const Condition is_callable = AnyBits(FlagsOf(value), JSObject::kCallable);
      a_.JumpUnlessObject(value, fork.If(false));
      return fork.Decide(test == TypeTest::kFunction ? is_callable : Not(is_callable));
    }
    a_.JumpIf(Not(HoldsCell(value)), fork.If(false));
    if (test == TypeTest::kReceiver) return fork.Decide(IsObjectCell(value));
    fork.Decide(HasType(value, test == TypeTest::kString   ? CellType::kString
                               : test == TypeTest::kSymbol ? CellType::kSymbol
                                                           : CellType::kBigInt));
  });
}

void Emitter::JumpIfRelated(Relation relation, bool jump_if, Routine slow) {
  if (TryKnownOutcome(
          KnownRelation(relation, ConstantOf(kFirstCompared), ConstantOf(kSecondCompared)),
          kTargetOfComparison, jump_if)) {
    return;
  }
  if (!Is(kFirstCompared, Types::kDouble) && !Is(kSecondCompared, Types::kDouble) &&
      Try(kFastCase)) {
    const Reg left = Int32(kFirstCompared);
    const Source right = Int32OrConstant(kSecondCompared);
    ForkTo(kTargetOfComparison, jump_if).Decide(Condition{left, SignedTestFor(relation), right});
  }
  if (Try(kNumberCase, kFastCase)) {
    const DoubleReg left = Double(kFirstCompared);
    const DoubleReg right = Double(kSecondCompared);
    ForkTo(kTargetOfComparison, jump_if).Decide(DoubleConditionFor(relation, left, right));
  }
  if (!IsEquality(relation) && !Is(kSecondCompared, Types::kNumber) && Try(kStringCase)) {
    const Reg left = CellOfType(kFirstCompared, CellType::kString);
    const Reg right = CellOfType(kSecondCompared, CellType::kString);
    const Fork fork = ForkTo(kTargetOfComparison, jump_if);
    OrderStrings(left, right);
    fork.Decide(Condition{kResult32, SignedTestFor(relation), 0});
  }
  if (relation == Relation::kLooseEqual) LooseEquality(jump_if);
  if (relation == Relation::kStrictEqual) StrictEquality(jump_if);
  if (TryLast()) {
    CallSlowPath(slow);
    // Of the two booleans, `true` is the odd one.
    ForkTo(kTargetOfComparison, jump_if).Decide(AnyBits(kResult, 1));
  }
}

void Emitter::LooseEquality(bool jump_if) {
  if (Is(kSecondCompared, Types::kInt32) && !feedback().speculates) return;
  if (Try(kReferenceCase)) {
    // Each side is an object, or nullish and then taken as undefined; or both are booleans.
    const Reg left = Boxed(kFirstCompared);
    const Reg right = Boxed(kSecondCompared);
    const Fork fork = ForkTo(kTargetOfComparison, jump_if);
    const CodeLabel miss = Miss();
    for (const auto& [side, identity] : {std::pair{left, kResult}, std::pair{right, kIndex}}) {
      const CodeLabel known = a_.NewLabel();
      a_.Move(identity, side);
      a_.JumpIf(Not(HoldsCell(side)), a_.Defer([=, this, identity = identity] {
        a_.Or(identity, identity, Value::kUndefinedBit);
        a_.JumpIf(Equal(identity, Special::kUndefined), known);
        LoadTruth(a_, kResult, left);
        LoadTruth(a_, kIndex, right);
        a_.Or(kExtra, kResult, kIndex);
        a_.JumpIf(Above(kExtra, 1), miss);
        a_.JumpIf(Equal(kResult, kIndex), fork.If(true));
        a_.Jump(fork.If(false));
      }));
      a_.JumpIf(Not(IsObjectCell(side)), miss);
      a_.Bind(known);
    }
    fork.Decide(Equal(kResult, kIndex));
  }
  if (Try(kStringCase)) {
    const Reg left = CellOfType(kFirstCompared, CellType::kString);
    const Reg right = CellOfType(kSecondCompared, CellType::kString);
    const Fork fork = ForkTo(kTargetOfComparison, jump_if);
    a_.JumpIf(Equal(left, right), fork.If(true));
    DecideStringEquality(left, right, fork);
  }
}

void Emitter::StrictEquality(bool jump_if) {
  if (Try(kReferenceCase)) {
    const Reg left = Object(kFirstCompared);
    const Reg right = Boxed(kSecondCompared);
    ForkTo(kTargetOfComparison, jump_if).Decide(Equal(left, right));
  }
  // Everything but doubles on both sides, a double beside an int32, and two BigInts.
  if (Try(kStringCase, kReferenceCase | kFastCase)) {
    const Reg left = Boxed(kFirstCompared);
    const Reg right = Boxed(kSecondCompared);
    const Fork fork = ForkTo(kTargetOfComparison, jump_if);
    const CodeLabel miss = Miss();
    if (!Is(kFirstCompared, Types::kCell)) {
      a_.JumpIf(Not(HoldsCell(left)), a_.Defer([=, this] {
        const CodeLabel by_bits = a_.NewNearLabel();
        for (const Reg side : {left, right}) a_.JumpIf(Not(HoldsNumber(side)), by_bits);
        for (const Reg side : {left, right}) a_.JumpIf(Not(HoldsInt32(side)), miss);
        a_.Bind(by_bits);
        a_.JumpIf(Equal(left, right), fork.If(true));
        a_.Jump(fork.If(false));
      }));
    }
    if (!Is(kSecondCompared, Types::kCell)) a_.JumpIf(Not(HoldsCell(right)), fork.If(false));
    a_.JumpIf(Equal(left, right), fork.If(true));
    if (!Is(kSecondCompared, Types::kString)) {
      a_.JumpIf(HasType(right, CellType::kBigInt), miss);
      a_.JumpIf(Not(HasType(right, CellType::kString)), fork.If(false));
    }
    a_.JumpIf(Not(HasType(left, CellType::kString)), fork.If(false));
    DecideStringEquality(left, right, fork);
  }
}

void Emitter::Switch() {
  constexpr OperandIndex kFirstCase{1}, kTable{2};
  const Reg value = Boxed(kTested);
  const Source first_case = Int32OrConstant(kFirstCase);
  const CodeLabel no_jump = a_.NewLabel();
  const CodeLabel loaded = a_.NewLabel();
  control_.PrepareTable(kTable);
  if (!Is(kTested, Types::kInt32)) {
    a_.JumpIf(Not(HoldsInt32(value)), a_.Defer([=, this] {
      a_.JumpIf(Not(HoldsNumber(value)), no_jump);
      a_.UnboxDouble(kDoubleResult, value, kIndex);
      a_.ConvertToInt32(kIndex, kDoubleResult, no_jump);
      a_.Jump(loaded);
    }));
  }
  a_.Move(kIndex32, value);
  a_.Bind(loaded);
  a_.Subtract(kIndex32, kIndex, first_case);
  a_.JumpIf(AboveOrEqual(kIndex32, operands_.ListSize(kTable)), no_jump);
  control_.JumpByTable(kTable);
  a_.Bind(no_jump);
  Done();
}

void Emitter::Return() {
  if (control_.TryReturnInPlace(OperandAt(0))) return;
  LoadBoxed(kResult, OperandAt(0));
  control_.Return();
}

}  // namespace tickvm::js
