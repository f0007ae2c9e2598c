// The machine code of each bytecode, written once for every Tier.
#pragma once

#include <absl/functional/function_ref.h>

#include <initializer_list>
#include <span>

#include "vm/code/function.h"
#include "vm/code/opcodes.h"
#include "vm/codegen/tier.h"
#include "vm/codegen/x64/macro_assembler.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {

// The two ways out of a conditional jump. Make it after the operands are read.
class Fork {
 public:
  Fork(MacroAssembler& masm, Tier& tier, int target, bool jump_if);

  CodeLabel If(bool outcome) const { return outcome == jump_if_ ? taken_ : next_; }
  // Each ends the case.
  void Decide(Condition true_when);
  void Decide(bool outcome);

 private:
  MacroAssembler& a_;
  Tier& tier_;
  const bool jump_if_;
  const CodeLabel taken_;
  const CodeLabel next_;
};

class Emitter {
 public:
  Emitter(MacroAssembler& masm, Tier& tier) : a_(masm), tier_(tier) {}

  void Emit(Opcode opcode);

 private:
  // One way to finish a property access, with its entry's contents.
  struct CacheAction {
    CacheKind kind;
    Quantity offset;
    Mem payload;
  };
  using ActionEmitter = absl::FunctionRef<void(const CacheAction&)>;

  // emitter.cc: operands. Those that return a register miss unless the operand is of that type.
  bool Is(int operand, Types types) const { return IsSubset(tier_.TypesOf(operand), types); }
  void LoadBoxed(const Gp& to, int operand);
  Gp Int32(int operand);
  Quantity Int32OrConstant(int operand);
  Xmm Double(int operand);
  Gp AnyCell(int operand);
  Gp Object(int operand);
  Gp CellOfType(int operand, CellType type);
  // Any whole number that fits an int32, into ecx.
  void LoadIndex(int operand);
  // ToInt32 of any value but a cell.
  void LoadTruncated(const Gp& to, int operand);
  void SetUint32(const Gp& zero_extended);
  void FinishWith(const Gp& boxed, Types types = Types::kAny);
  // Emits `arm` for the selector's value if that is known, else for each choice. Arms end in
  // Done().
  void Select(const Quantity& selector, std::span<const int> choices,
              absl::FunctionRef<void(int)> arm);
  void StoreField(const Gp& host, const Mem& slot, const Gp& value, Types types);
  template <typename Function>
  void CallLeaf(Function* function) {
    a_.LoadAddress(rax, function);
    tier_.CallLeaf(Stub::kCallLeaf);
  }
  // Passes the operands that are read, in order: a cache as its PinnedOffset.
  void CallSlowPath(NativeFunction function);
  // The same, and ends the case with its result.
  void FinishSlowly(NativeFunction function);

  // emit_data.cc
  void LoadImmediate(bool special);
  void LoadConstant();
  void LoadFrameSlot(int offset, Types types);
  void LoadSloppyThis();
  void LoadClosureContext();
  void LoadArgumentCount();
  void LoadArgument();
  Gp OuterContext(int context, int depth);
  void LoadSlot();
  void StoreSlot();
  void CheckInitialized();
  void LoadPrototype();
  void ToKey();
  void Catch();
  void CopyRegisters(bool save);

  // emit_allocation.cc
  void NewContext();
  void NewClosure();
  void NewObject();
  void NewArray(bool empty);
  void AllocateInstance();
  void NewEmptyObject();
  void NewThis();

  // emit_arithmetic.cc
  void Arithmetic(BinaryOperator op, NativeFunction slow);
  void Int32Arithmetic(BinaryOperator op);
  void Int32Division(BinaryOperator op, const Gp& left, const Quantity& right);
  void DoubleArithmetic(BinaryOperator op);
  void Bitwise(BinaryOperator op, const Quantity& right);
  void Unary(UnaryOperator op, NativeFunction slow);
  void ToNumber(NativeFunction slow);

  // emit_control.cc
  void Jump();
  void JumpIfTruthy(bool jump_if);
  void JumpIfSpecial(bool jump_if);
  void JumpIfNullish(bool jump_if);
  void JumpIfType(bool jump_if);
  void JumpIfRelated(Relation relation, bool jump_if, NativeFunction slow);
  void LooseEquality(bool jump_if);
  void StrictEquality(bool jump_if);
  void Switch();

  // emit_properties.cc
  void LoadGlobal();
  void StoreGlobal();
  void ForKnownEntries(int object, std::span<const KnownEntry> entries, ActionEmitter emit);
  void ProbeCache(const Gp& object, int cache);
  void ProbeSharedCache(const Gp& object, const Gp& key, const Quantity& mode,
                        const CodeLabel& miss);
  void ForProbedEntry(std::initializer_list<CacheKind> kinds, ActionEmitter emit);
  void LoadByAction(const CacheAction& action, const Gp& object);
  void CallAccessor(const CacheAction& action, const Gp& object, int receiver, int value);
  void LoadProbed(const Gp& object, int receiver);
  void StoreByAction(const CacheAction& action, const Gp& object, const Gp& value, Types types);
  void StoreProbed(const Gp& object, int value);
  void GetNamed(int receiver, int cache, NativeFunction slow);
  void SetNamed();
  void InstanceOf();

  // emit_elements.cc. The index is in ecx.
  void JumpIfHolesMatter(const Gp& object, const CodeLabel& target);
  void LoadDenseElement(const Gp& object, const CodeLabel& absent);
  void AddElement(const Gp& object, const Gp& value, Types types, bool is_array);
  void ForTypedArray(int array, int index, absl::FunctionRef<void(CellType, Mem)> emit);
  void LoadTypedElement(CellType type, Mem element);
  void StoreTypedElement(CellType type, Mem element, int value);
  void GetKeyed();
  void SetKeyed();
  void IteratorStep();

  // emit_strings.cc
  void LoadCodeUnit(const Gp& string, const CodeLabel& outside);
  void LoadStringOfCodeUnit();
  void LoadLikelyKey(const Gp& value);
  void CompareFirstUnits(const Gp& left, const Gp& right);
  void DecideStringEquality(const Gp& left, const Gp& right, Fork& fork);
  void OrderStrings(const Gp& left, const Gp& right);
  void InitializeString(const Quantity& extra_words);
  void Concatenate();

  // emit_calls.cc
  void PushOperand(int operand);
  void PushList(int list);
  void InvokeCallee(Types callee);
  void NoteInlineBuiltin();
  void Call(bool has_receiver);
  void CallForwarding();
  void Construct();
  void CallRuntime();

  // emit_builtins.cc. The arguments are the operands from `first` on.
  bool TryInlineBuiltin(int first, bool has_receiver);
  void InlineRounding(InlineBuiltin builtin, int argument);
  void InlineAbs(int argument);
  void InlineExtreme(bool maximum, int first, int end);
  void InlineCharCodeAt(int string, int argument, bool as_string);
  void InlinePush(int array, int argument);
  void InlinePop(int array);
  void InlineIsArray(int argument);

  MacroAssembler& a_;
  Tier& tier_;
  Opcode opcode_{};
};

// The slot of a FixedArray at an index.
inline Mem ElementOf(const Gp& array, const Quantity& index, int skipped = 0) {
  return index.From(array, 3, static_cast<int32_t>(FixedArray::SizeFor(skipped)));
}

}  // namespace tickvm::js
