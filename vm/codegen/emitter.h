// The machine code of each bytecode, written once for every tier and every CPU. case_writer.h has
// the steps that it is written in.
#pragma once

#include <absl/functional/function_ref.h>

#include <initializer_list>
#include <optional>
#include <span>

#include "vm/code/function.h"
#include "vm/codegen/case_writer.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {

class Emitter : public CaseWriter {
 public:
  using CaseWriter::CaseWriter;

  void Emit(Opcode opcode);

 private:
  // One way to finish a property access, with its entry's contents.
  struct CacheAction {
    CacheKind kind;
    Source offset;
    Memory payload;
    // Where that is a shape which the JIT knows.
    ShapeId next_shape{};
  };
  using ActionEmitter = absl::FunctionRef<void(const CacheAction&)>;

  // emit_data.cc
  void Move();
  void LoadSpecial();
  void LoadConstant();
  void LoadFrameSlot(int offset, Types types);
  void LoadSloppyThis();
  void LoadClosureContext();
  void LoadArgumentCount();
  void LoadArgument();
  Reg OuterContext(OperandIndex context, OperandIndex depth);
  Variable ContextSlot(OperandIndex depth, OperandIndex slot) const;
  void LoadSlot();
  void StoreSlot();
  void CheckInitialized();
  void LoadPrototype();
  void ToKey();
  void Catch();
  void CopyRegisters(Routine direction);

  // emit_allocation.cc
  void NewContext();
  void NewClosure();
  void NewObject();
  void NewArray(bool empty);
  // MacroAssembler::Allocate(), with a call to `sample` if the allocation profiler wants the cell.
  void Allocate(int fixed_words, const Source& words, CodeLabel full,
                Routine sample = Routine::kSampleCell);
  void AllocateInstance(const Shape* known = nullptr);
  void FinishWithNew(ValueFacts facts);
  void NewEmptyObject();
  void NewThis();

  // emit_arithmetic.cc
  void Arithmetic(BinaryOperator op, Routine slow);
  void Int32Arithmetic(BinaryOperator op);
  bool TryFolding(BinaryOperator op);
  void Int32Sum(BinaryOperator op, Source left, Source right);
  bool TryWideSum(BinaryOperator op);
  void Int32Division(BinaryOperator op, const Source& left, const Source& right);
  void DoubleArithmetic(BinaryOperator op);
  void Bitwise(BinaryOperator op, const Source& left, const Source& right);
  void Unary(UnaryOperator op, Routine slow);
  void ToNumber(Routine slow);

  // emit_control.cc
  void Jump();
  void JumpIfTruthy(bool jump_if);
  void JumpIfSpecial(bool jump_if);
  void JumpIfNullish(bool jump_if);
  void JumpIfType(bool jump_if);
  void JumpIfRelated(Relation relation, bool jump_if, Routine slow);
  void LooseEquality(bool jump_if);
  void StrictEquality(bool jump_if);
  void Switch();
  void Return();

  // emit_properties.cc
  void LoadGlobal();
  void StoreGlobal();
  void ForKnownEntries(OperandIndex object, std::span<const KnownEntry> entries,
                       ActionEmitter emit);
  bool HasPrivateKey() const;
  Condition HasOtherKey(OperandIndex cache);
  void ProbeCache(Reg object, OperandIndex cache);
  void ProbeSharedCache(Reg object, Reg key, const Source& mode, CodeLabel miss);
  void ForProbedEntry(std::initializer_list<CacheKind> kinds, ActionEmitter emit);
  void LoadLength(CacheKind kind, Reg object);
  void LoadByAction(const CacheAction& action, Reg object);
  void CallAccessor(const CacheAction& action, Reg object, OperandIndex receiver,
                    std::optional<OperandIndex> value);
  void LoadProbed(Reg object, OperandIndex receiver);
  void StoreByAction(const CacheAction& action, Reg object, Reg value, Types types,
                     bool is_young = false);
  void ExpectKeyOf(OperandIndex cache);
  void GetKnown(std::span<const KnownEntry> entries, OperandIndex receiver);
  void SetKnown(std::span<const KnownEntry> entries);
  void StoreProbed(Reg object, OperandIndex value);
  void GetNamed(OperandIndex receiver, OperandIndex cache, Routine slow);
  void SetNamed(OperandIndex cache, Routine slow);
  void InstanceOf();
  bool TryBetOnClosure(const Memory& variable, Value present, Value scope);

  // emit_elements.cc. The index is in kIndex.
  void JumpIfHolesMatter(Reg object, CodeLabel target);
  void LoadDenseElement(Reg object, CodeLabel absent, const Source& index = kIndex,
                        Reg to = kResult);
  void FinishWithDenseElement(OperandIndex holder, OperandIndex key);
  void AddElement(Reg object, Reg value, Types types, bool is_array);
  void ForTypedArray(OperandIndex array, OperandIndex index,
                     absl::FunctionRef<void(CellType, const Memory&)> emit);
  void LoadTypedElement(CellType type, const Memory& element);
  void StoreTypedElement(CellType type, const Memory& element, OperandIndex value);
  void GetKeyed();
  void GetIfPresent();
  void SetKeyed();
  void IteratorStep();

  // emit_strings.cc
  void LoadCodeUnit(Reg string, CodeLabel outside);
  void LoadStringOfCodeUnit();
  void LoadLikelyKey(Reg value);
  void SubtractFirstUnits(Reg left, Reg right, CodeLabel undecided);
  void DecideStringEquality(Reg left, Reg right, const Fork& fork);
  void OrderStrings(Reg left, Reg right);
  void InitializeString(const Source& words);
  void Concatenate();

  // emit_calls.cc
  void InvokeCallee(Types callee, std::optional<OperandIndex> seen = std::nullopt);
  void NoteCallee(OperandIndex seen);
  void CallFunction(bool has_receiver);
  void CallForwarding();
  void Construct();
  void CallRuntime();

  // emit_builtins.cc
  bool TryInlineBuiltin(OperandIndex arguments, bool has_receiver);
  void InlineRounding(DoubleFunction rounding, OperandIndex argument);
  void InlineRound(OperandIndex argument);
  void SetRoundedResult();
  void InlineAbs(OperandIndex argument);
  void InlineSign(OperandIndex argument);
  void InlineNumberTest(InlineBuiltin test, OperandIndex argument);
  void InlineExtreme(bool maximum, OperandIndex first, int count);
  void InlineCharCodeAt(OperandIndex string, OperandIndex argument, bool as_string);
  void InlinePush(OperandIndex array, OperandIndex argument);
  void InlinePop(OperandIndex array);
  void InlineIsArray(OperandIndex argument);
  void InlineAt(OperandIndex array, OperandIndex argument);
  void InlineViewAccess(InlineBuiltin builtin, OperandIndex view, OperandIndex first, int count);
  void LoadViewedAddress(OperandIndex view, OperandIndex offset, int size);
};

}  // namespace tickvm::js
