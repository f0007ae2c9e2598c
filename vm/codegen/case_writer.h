// The steps from which a bytecode's cases are written, for whichever tier is being generated.
//
// A case takes them in this order, which is checked:
//
//   1. Try...()             begins the case, if the tier wants it
//   2. Boxed(), Int32()...  read the operands. Do so before branching within the case, since the
//                           JIT tracks one assignment of registers for all of its paths.
//   3. BeginCall(), the pushes, Call(), EndCall(), if need be. No operand outlives that.
//   4. Set...() or a Fork   gives the result, or decides a jump
//   5. Done()               ends the case
//
// Miss() and Postpone() run the instruction again from its start, so they are allowed only before
// the case has had an effect. Ask for their label just before the jump, after reading operands.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>

#include "vm/codegen/case_chooser.h"
#include "vm/codegen/control_transfers.h"
#include "vm/codegen/macro_assembler.h"
#include "vm/codegen/operand_places.h"

namespace tickvm::js {

class CaseWriter {
 public:
  // The two ways out of a conditional jump.
  class Fork {
   public:
    CodeLabel If(bool outcome) const { return outcome == jump_if_ ? taken_ : next_; }
    // Each ends the case.
    void Decide(const Condition& is_true) const;
    void Decide(const DoubleCondition& is_true) const;
    void Decide(bool outcome) const;

   private:
    friend class CaseWriter;
    Fork(CaseWriter& writer, bool jump_if, CodeLabel taken, CodeLabel next)
        : writer_(writer), jump_if_(jump_if), taken_(taken), next_(next) {}

    template <typename AnyCondition>
    void DecideBy(const AnyCondition& is_true) const;

    CaseWriter& writer_;
    const bool jump_if_;
    const CodeLabel taken_;
    const CodeLabel next_;
  };

  template <typename Tier>
  CaseWriter(MacroAssembler& masm, Tier& tier)
      : a_(masm), cases_(tier), operands_(tier), control_(tier) {}

 protected:
  void BeginInstruction(Opcode opcode);
  const Feedback& feedback() const { return cases_.feedback(); }

  // Step 1. See CaseChooser.
  bool Try(Cases self, Cases also_covered = kNoCase);
  // A case that is too long to repeat in JIT code, which calls the subroutine for it.
  bool TryUnlessJit() { return !feedback().speculates && Try(kNoBet); }
  bool TryLast(Cases noted = kNoBet);
  bool TryPostponed();
  CodeLabel Miss();
  CodeLabel Postpone();

  // Step 2. Those that name a type miss unless the operand is of it.
  Types TypesOf(OperandIndex operand) const { return operands_.FactsOf(operand).types; }
  bool Is(OperandIndex operand, Types types) const { return IsSubset(TypesOf(operand), types); }
  void Learn(OperandIndex operand, Types types) { operands_.Learn(operand, {types}); }
  std::optional<Value> ConstantOf(OperandIndex operand) const {
    return operands_.FactsOf(operand).constant;
  }
  Reg Boxed(OperandIndex operand);
  Reg Int32(OperandIndex operand);
  Source Int32OrConstant(OperandIndex operand);
  DoubleReg Double(OperandIndex operand);
  Reg AnyCell(OperandIndex operand);
  Reg Object(OperandIndex operand);
  Reg CellOfType(OperandIndex operand, CellType type);
  void ExpectClosure(OperandIndex operand, SharedFunction* info);
  // Any whole number that fits an int32, into kIndex.
  void LoadIndex(OperandIndex operand);
  // The same, zero-extended, wherever it is at hand. Read it last, as Boxed() may change that
  // place.
  Source Index(OperandIndex operand);
  // ToInt32 of any value but a cell.
  void LoadTruncated(Reg to, OperandIndex operand);
  // The same, which takes no code if the low half of a register is that already.
  Source Truncated(OperandIndex operand, Reg temporary);
  // These two leave the tier's registers as they are, so they may be used until a call is made.
  void LoadBoxed(Reg to, OperandIndex operand);
  Source ListSize(OperandIndex list, Reg temporary);

  // Step 3. `count + also` words are pushed, the last argument first.
  void BeginCall(const Source& count, int also);
  void PushOperand(OperandIndex operand);
  void PushList(OperandIndex list);
  void Call(const Memory& target);
  void EndCall(const Source& count, int also);
  // All of step 3. Passes the operands that are read, in order: a cache as its PinnedOffset.
  void CallSlowPath(Routine routine);
  // Takes kFirstForRoutine and kSecondForRoutine, and changes only kResult and the double
  // temporaries. It may be used in any step.
  void CallLeaf(Routine routine);

  // Step 4.
  void SetResult(Reg boxed, Types types = Types::kAny);
  void SetInt32(Reg zero_extended);
  void SetUint32(Reg zero_extended);
  void SetDouble(DoubleReg number);
  void SetInteger(Reg signed_64_bits, int bits);
  void SetConstant(Value constant);
  // Adds to what is known of the result that has just been set.
  void LearnOfResult(const ValueFacts& facts) { operands_.Learn(OperandAt(0), facts); }
  void CopyToResult(OperandIndex operand);
  Fork ForkTo(OperandIndex target, bool jump_if);

  // Step 5, alone or with those before it.
  void Done();
  void FinishWith(Reg boxed, Types types = Types::kAny);
  void FinishSlowly(Routine routine);
  // All the steps of a conditional jump, if its outcome is known.
  bool TryKnownOutcome(std::optional<bool> outcome, OperandIndex target, bool jump_if);

  // Emits `arm` for the selector's value if that is known, else for each choice. Arms end in
  // Done().
  void Select(const Source& selector, std::span<const int> choices,
              absl::FunctionRef<void(int)> arm);
  // With the write barrier, which changes kResult. A slot with no host is outside the nursery.
  void StoreField(std::optional<Reg> host, const Memory& slot, Reg value, Types types);

  MacroAssembler& a_;
  CaseChooser& cases_;
  OperandPlaces& operands_;
  ControlTransfers& control_;
  Opcode opcode_{};

 private:
  enum class Step : uint8_t { kReading, kForked, kPushing, kCalled, kHasResult };

  void ExpectReading() const;
  void ExpectNoEffectYet() const;
  void BeginResult();
  void TruncateAnyValue(Reg to, OperandIndex operand);

  Step step_ = Step::kReading;
};

}  // namespace tickvm::js
