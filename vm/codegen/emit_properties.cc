// Bytecodes that go through a property cache.

#include <algorithm>
#include <utility>
#include <vector>

#include "vm/caches/property_caches.h"
#include "vm/codegen/emitter.h"
#include "vm/objects/array.h"

namespace tickvm::js {
namespace {

constexpr OperandIndex kPrivateKey{2};

bool IsLength(CacheKind kind) {
  return kind == CacheKind::kArrayLength || kind == CacheKind::kStringLength ||
         kind == CacheKind::kTypedArrayLength;
}

Memory FirstShapeOf(const Memory& cache) { return cache.As(WidthOfBytes(sizeof(ShapeId))); }

Memory WordAt(const void* pinned) {
  return At(kIsolate, static_cast<int32_t>(OffsetOfPinned(pinned)));
}

// The own slot that the entry reads or writes, if it is of such a kind.
std::optional<Variable> SlotOf(const KnownEntry& entry) {
  if (entry.kind == CacheKind::kInlineSlot || entry.kind == CacheKind::kAddInlineSlot) {
    return Variable{Variable::Kind::kInlineSlot, 0, entry.offset};
  }
  if (entry.kind == CacheKind::kOverflowSlot || entry.kind == CacheKind::kAddOverflowSlot) {
    return Variable{Variable::Kind::kOverflowSlot, 0, entry.offset};
  }
  return std::nullopt;
}

// Whether it takes only a check of the shape to know what the access does.
bool AreAlike(std::span<const KnownEntry> entries) {
  return std::ranges::all_of(entries, [&first = entries.front()](const KnownEntry& entry) {
    return entry.kind == first.kind && entry.offset == first.offset &&
           entry.payload == first.payload;
  });
}

}  // namespace

// A function or class that is declared in `scope` seldom gives up its variable. The code keeps the
// closure alive, so it takes none that could hold more than that scope does.
bool Emitter::TryBetOnClosure(const Memory& variable, Value present, Value scope) {
  const JSFunction* const closure = present.TryAs<JSFunction>();
  if (closure == nullptr || closure->info->IsNative()) return false;
  const ClosureKind kind = closure->info->kind;
  const bool is_class =
      kind == ClosureKind::kBaseConstructor || kind == ClosureKind::kDerivedConstructor;
  Value home = closure->context;
  if (is_class && home != scope && home.IsCell()) {
    home = home.As<FixedArray>()->get(kContextParentIndex);
  }
  const std::optional<Memory> word = home == scope ? operands_.WordToBetOn(present) : std::nullopt;
  if (!word) return false;
  a_.Move(kResult, variable);
  a_.JumpIf(NotEqual(kResult, *word), Miss());
  SetConstant(present);
  return true;
}

// A global's cache holds the offset of its word where others hold a shape.
void Emitter::LoadGlobal() {
  constexpr OperandIndex kCache{1};
  if (Try(kFastCase)) {
    if (operands_.TryRecall(std::nullopt, {Variable::Kind::kGlobal})) return Done();
    if (const Field<Value>* const known = cases_.KnownGlobal()) {
      if (TryBetOnClosure(WordAt(known), *known, Value::Undefined())) return Done();
      const Reg value = operands_.ResultRegister({});
      a_.Move(value, WordAt(known));
      return FinishWith(value, Types::kInitialized);
    }
    a_.SignExtend(kResult, FirstShapeOf(operands_.Pinned(kCache)));
    a_.Move(kResult, At(kIsolate).Indexed(kResult, 0));
    a_.JumpIf(HoldsHole(kResult), Miss());
    FinishWith(kResult, Types::kInitialized);
  }
  if (TryLast(kNoCase)) FinishSlowly(Routine::kLoadGlobal);
}

void Emitter::StoreGlobal() {
  constexpr OperandIndex kValue{0}, kCache{1};
  if (Try(kFastCase)) {
    const Field<Value>* const known = cases_.KnownGlobal();
    const Reg value = Boxed(kValue);
    const Memory variable = known != nullptr ? WordAt(known) : At(kIsolate).Indexed(kIndex, 0);
    if (known == nullptr) {
      a_.SignExtend(kIndex, FirstShapeOf(operands_.Pinned(kCache)));
      a_.JumpIf(HoldsHole(variable), Miss());
    }
    StoreField(std::nullopt, variable, value, TypesOf(kValue));
    operands_.NoteStore(std::nullopt, {Variable::Kind::kGlobal}, kValue);
    Done();
  }
  if (TryLast(kNoCase)) FinishSlowly(Routine::kStoreGlobal);
}

// The arms join at the end. Entries that are alike and adjacent share one.
void Emitter::ForKnownEntries(OperandIndex object, std::span<const KnownEntry> entries,
                              ActionEmitter emit) {
  const auto action_of = [](const KnownEntry& entry) {
    return CacheAction{entry.kind, entry.offset,
                       entry.copy.value_or(Memory()).Plus(offsetof(CacheEntry, payload)),
                       entry.next_shape};
  };
  const auto shape_of = [](const KnownEntry& entry) {
    return entry.is_in_doubt ? Source(FirstShapeOf(*entry.copy)) : entry.shape;
  };

  const ShapeId known_shape = operands_.FactsOf(object).shape;
  if (const auto match = std::ranges::find(entries, known_shape, &KnownEntry::shape);
      match != entries.end()) {
    if (match->is_in_doubt) a_.JumpIf(Equal(shape_of(*match), 0), Miss());
    return emit(action_of(*match));
  }
  const Reg cell = AnyCell(object);
  if (entries.size() == 1) {
    const KnownEntry& entry = entries.front();
    if (entry.is_in_doubt) a_.Move(kResult32, ShapeIdOf(cell));
    a_.JumpIf(NotEqual(entry.is_in_doubt ? Source(kResult32) : ShapeIdOf(cell), shape_of(entry)),
              Miss());
    operands_.Learn(object, ValueFacts::OfCell(entry.object_type, entry.shape));
    return emit(action_of(entry));
  }

  const CodeLabel joined = a_.NewLabel();
  CodeLabel arm = a_.NewLabel();
  Types types{};
  a_.Move(kResult32, ShapeIdOf(cell));
  for (size_t i = 0; i < entries.size(); ++i) {
    const KnownEntry& entry = entries[i];
    const Condition matches = Equal(kResult32, shape_of(entry));
    const bool is_last = i + 1 == entries.size();
    types = types | TypesOfCell(entry.object_type);
    if (!is_last && AreAlike(entries.subspan(i, 2))) {
      a_.JumpIf(matches, arm);
      continue;
    }
    const CodeLabel next = a_.NewLabel();
    a_.JumpIf(Not(matches), is_last ? Miss() : next);
    a_.Bind(std::exchange(arm, a_.NewLabel()));
    emit(action_of(entry));
    if (!is_last) a_.Jump(joined);
    a_.Bind(next);
  }
  a_.Bind(joined);
  Learn(object, types);
}

bool Emitter::HasPrivateKey() const {
  return opcode_ == Opcode::kGetPrivate || opcode_ == Opcode::kSetPrivate;
}

// Each evaluation of a class makes new private symbols, and a cache serves only one of them.
Condition Emitter::HasOtherKey(OperandIndex cache) {
  return NotEqual(Boxed(kPrivateKey), operands_.Pinned(cache).Plus(offsetof(PropertyCache, key)));
}

// Puts the entry in kExtra, or misses.
void Emitter::ProbeCache(Reg object, OperandIndex cache) {
  const Condition matches = Equal(kResult32, VM_FIELD(kExtra, CacheEntry, shape));
  const CodeLabel found = a_.NewLabel();
  a_.LoadAddress(kExtra, operands_.Pinned(cache));
  if (HasPrivateKey()) {
    a_.JumpIf(HasOtherKey(cache), a_.Defer([=, this, key = Boxed(kPrivateKey), miss = Miss()] {
      a_.Move(kIndex32, VM_FIELD(kExtra, PropertyCache, mode));
      ProbeSharedCache(object, key, kIndex, miss);
      a_.Jump(found);
    }));
  }
  a_.Move(kResult32, ShapeIdOf(object));
  a_.JumpIf(Not(matches), a_.Defer([=, this, miss = Miss()] {
    const CodeLabel few = a_.NewLabel();
    a_.JumpIf(Equal(VM_FIELD(kExtra, PropertyCache, megamorphic), 0), few);
    a_.Move(kBase, VM_FIELD(kExtra, PropertyCache, key));
    a_.Move(kIndex32, VM_FIELD(kExtra, PropertyCache, mode));
    ProbeSharedCache(object, kBase, kIndex, miss);
    a_.Jump(found);

    a_.Bind(few);
    a_.SignExtend(kExtra, VM_FIELD(kExtra, PropertyCache, more));
    a_.JumpIf(Equal(kExtra, 0), miss);
    a_.Add(kExtra, kExtra, kIsolate);
    for (size_t i = 0; i < PropertyCache::kMoreEntries; ++i) {
      a_.JumpIf(matches, found);
      a_.Add(kExtra, kExtra, sizeof(CacheEntry));
    }
    a_.Jump(miss);
  }));
  a_.Bind(found);
}

// The same for the shared table. `key` may be any value, as only true keys are found there.
void Emitter::ProbeSharedCache(Reg object, Reg key, const Source& mode, CodeLabel miss) {
  static_assert(sizeof(SharedCacheEntry) == 2 << kSharedCacheHashShift);
  a_.Move(kResult32, ShapeIdOf(object));
  a_.Xor(kExtra32, kResult, key);
  a_.And(kExtra32, kExtra, (kSharedCacheSize - 1) << kSharedCacheHashShift);
  a_.Add(kExtra32, kExtra, kExtra);
  a_.Add(kExtra, kExtra, VM_ISOLATE_FIELD(shared_caches).Indexed(mode, kWordShift));
  a_.JumpIf(NotEqual(kResult32, VM_FIELD(kExtra, CacheEntry, shape)), miss);
  a_.JumpIf(NotEqual(key, VM_FIELD(kExtra, SharedCacheEntry, key)), miss);
}

// The entry is in kExtra, and has one of these kinds. Each arm ends the case.
void Emitter::ForProbedEntry(std::initializer_list<CacheKind> kinds, ActionEmitter emit) {
  std::vector<int> choices;
  for (const CacheKind kind : kinds) choices.push_back(static_cast<int>(kind));
  a_.Move(kIndex32, VM_FIELD(kExtra, CacheEntry, action));
  a_.ZeroExtend(kResult, kIndex.As(Width::k8));
  a_.ShiftRight(kIndex32, kIndex, CacheEntry::kOffsetShift);
  Select(kResult, choices, [&](int kind) {
    emit({static_cast<CacheKind>(kind), kIndex, VM_FIELD(kExtra, CacheEntry, payload)});
  });
}

// Into kResult, as a bare int32.
void Emitter::LoadLength(CacheKind kind, Reg object) {
  if (kind == CacheKind::kStringLength) return a_.Move(kResult32, VM_FIELD(object, String, length));
  a_.Move(kResult, kind == CacheKind::kArrayLength ? VM_FIELD(object, JSArray, length)
                                                   : VM_FIELD(object, JSTypedArray, length));
  // No length needs more than 32 bits, but an int32 has only 31.
  a_.JumpIf(Less(kResult32, 0), Miss());
}

// Into kResult, boxed.
void Emitter::LoadByAction(const CacheAction& action, Reg object) {
  switch (action.kind) {
    case CacheKind::kInlineSlot:
    case CacheKind::kInlineAccessor:
      return a_.Move(kResult, At(object).Indexed(action.offset, 0));
    case CacheKind::kOverflowSlot:
    case CacheKind::kOverflowAccessor:
      a_.Move(kResult, VM_FIELD(object, JSObject, overflow));
      return a_.Move(kResult, At(kResult).Indexed(action.offset, 0));
    case CacheKind::kInheritedInlineSlot:
      a_.Move(kResult, action.payload);
      return LoadByAction({CacheKind::kInlineSlot, action.offset, {}}, kResult);
    case CacheKind::kInheritedOverflowSlot:
      a_.Move(kResult, action.payload);
      return LoadByAction({CacheKind::kOverflowSlot, action.offset, {}}, kResult);
    case CacheKind::kFunctionPrototype:
      a_.Move(kResult, VM_FIELD(object, JSFunction, prototype_property));
      return a_.JumpIf(HoldsHole(kResult), Miss());
    case CacheKind::kStringLength:
    case CacheKind::kArrayLength:
    case CacheKind::kTypedArrayLength:
      LoadLength(action.kind, object);
      return a_.BoxInt32(kResult, kResult);
    default:
      a_.Move(kResult, action.payload);
  }
}

// Calls a getter, or a setter if there is a value.
void Emitter::CallAccessor(const CacheAction& action, Reg object, OperandIndex receiver,
                           std::optional<OperandIndex> value) {
  const int argument_count = value ? 1 : 0;
  LoadByAction(action, object);
  if (action.kind != CacheKind::kAccessor) {
    a_.Move(kResult, VM_FIELD(kResult, AccessorPair, getter));
    a_.JumpIf(Not(HoldsCell(kResult)), Miss());
  }
  a_.Move(kCallee, kResult);
  BeginCall(argument_count, 1);
  if (value) PushOperand(*value);
  PushOperand(receiver);
  a_.Move(kArgumentCount.low32(), argument_count);
  a_.LoadValue(kNewTarget, Value::Undefined());
  InvokeCallee(action.kind == CacheKind::kAccessor ? Types::kFunction : Types::kObject);
  EndCall(argument_count, 1);
}

void Emitter::LoadProbed(Reg object, OperandIndex receiver) {
  ForProbedEntry({CacheKind::kInlineSlot, CacheKind::kConstant, CacheKind::kOverflowSlot,
                  CacheKind::kArrayLength, CacheKind::kStringLength, CacheKind::kFunctionPrototype,
                  CacheKind::kTypedArrayLength, CacheKind::kAccessor, CacheKind::kInlineAccessor,
                  CacheKind::kOverflowAccessor, CacheKind::kInheritedInlineSlot,
                  CacheKind::kInheritedOverflowSlot},
                 [&](const CacheAction& action) {
                   if (CallsAccessor(action.kind)) {
                     CallAccessor(action, object, receiver, std::nullopt);
                   } else {
                     LoadByAction(action, object);
                   }
                   FinishWith(kResult);
                 });
}

void Emitter::StoreByAction(const CacheAction& action, Reg object, Reg value, Types types,
                            bool is_young) {
  const bool is_inline =
      action.kind == CacheKind::kInlineSlot || action.kind == CacheKind::kAddInlineSlot;
  if (!is_inline) {
    const CodeLabel load = a_.NewLabel();
    a_.Bind(load);
    a_.Move(kBase, VM_FIELD(object, JSObject, overflow));
    if (action.kind == CacheKind::kAddOverflowSlot) {
      a_.Multiply(kResult, VM_FIELD(kBase, FixedArray, length), kWordSize);
      a_.Add(kResult, kResult, sizeof(FixedArray));
      a_.JumpIf(BelowOrEqual(kResult, action.offset), a_.Defer([=, this] {
        a_.Move(kFirstForRoutine, object);
        CallLeaf(Routine::kReserveNextSlot);
        a_.Jump(load);
      }));
    }
  }
  if (action.next_shape != ShapeId{}) {
    a_.Store(ShapeIdOf(object), action.next_shape);
  } else if (AddsProperty(action.kind)) {
    a_.Move(kResult, action.payload);
    a_.Store(ShapeIdOf(object), kResult);
  }
  if (is_inline && is_young) return a_.Store(At(object).Indexed(action.offset, 0), value);
  const Reg host = is_inline ? object : kBase;
  StoreField(host, At(host).Indexed(action.offset, 0), value, types);
}

// The object is operand 0.
void Emitter::StoreProbed(Reg object, OperandIndex value) {
  ForProbedEntry({CacheKind::kInlineSlot, CacheKind::kAddInlineSlot, CacheKind::kOverflowSlot,
                  CacheKind::kAddOverflowSlot, CacheKind::kAccessor},
                 [&](const CacheAction& action) {
                   if (CallsAccessor(action.kind)) {
                     CallAccessor(action, object, OperandAt(0), value);
                   } else {
                     StoreByAction(action, object, Boxed(value), Types::kAny);
                   }
                   Done();
                 });
}

void Emitter::ExpectKeyOf(OperandIndex cache) {
  if (!HasPrivateKey() || ConstantOf(kPrivateKey) == feedback().key) return;
  const Condition is_other = HasOtherKey(cache);
  a_.JumpIf(is_other, Miss());
  operands_.Learn(kPrivateKey, ValueFacts::OfConstant(feedback().key));
}

// The object is operand 1.
void Emitter::GetKnown(std::span<const KnownEntry> entries, OperandIndex receiver) {
  constexpr OperandIndex kObject{1};
  const KnownEntry& first = entries.front();
  Types types{};
  std::vector<Value> methods;
  for (const KnownEntry& entry : entries) {
    const bool is_constant = entry.kind == CacheKind::kConstant;
    types = types | (IsLength(entry.kind) ? Types::kInt32
                     : is_constant        ? TypesOfValue(entry.payload)
                                          : Types::kInitialized);
    if (is_constant && std::ranges::count(methods, entry.payload) == 0) {
      methods.push_back(entry.payload);
    }
  }
  if (!AreAlike(entries)) {
    const Reg object = Boxed(kObject);
    ForKnownEntries(kObject, entries,
                    [&](const CacheAction& action) { LoadByAction(action, object); });
    SetResult(kResult, types);
    if (types == Types::kFunction) operands_.LearnResultIsOneOf(std::move(methods));
    return;
  }

  std::optional<CacheAction> action;
  ForKnownEntries(kObject, entries, [&](const CacheAction& shared) { action = shared; });
  if (first.kind == CacheKind::kConstant) return SetConstant(first.payload);
  if (SlotOf(first) && operands_.TryRecall(kObject, *SlotOf(first))) return;
  if (first.kind == CacheKind::kAccessor &&
      control_.TryInline({.callee = first.payload, .receiver = receiver})) {
    return;
  }
  if (first.kind == CacheKind::kInlineSlot) {
    const Reg object = Boxed(kObject);
    const Reg value = operands_.ResultRegister({kObject});
    a_.Move(value, At(object, first.offset));
    return SetResult(value, types);
  }
  if (CallsAccessor(first.kind)) {
    CallAccessor(*action, Boxed(kObject), receiver, std::nullopt);
  } else if (IsLength(first.kind)) {
    LoadLength(first.kind, Boxed(kObject));
  } else {
    LoadByAction(*action, Boxed(kObject));
  }
  IsLength(first.kind) ? SetInt32(kResult) : SetResult(kResult, types);
}

void Emitter::GetNamed(OperandIndex receiver, OperandIndex cache, Routine slow) {
  constexpr OperandIndex kObject{1};
  if (const std::span<const KnownEntry> entries = cases_.TryKnownEntries(kObject, cache);
      !entries.empty()) {
    ExpectKeyOf(cache);
    GetKnown(entries, receiver);
    return Done();
  }
  if (!feedback().speculates) {
    const Reg object = AnyCell(kObject);
    ProbeCache(object, cache);
    LoadProbed(object, receiver);
  }
  if (TryLast(kNoCase)) FinishSlowly(slow);
}

void Emitter::SetKnown(std::span<const KnownEntry> entries) {
  constexpr OperandIndex kObject{0}, kValue{1};
  if (entries.front().kind == CacheKind::kAccessor) {
    std::optional<CacheAction> action;
    ForKnownEntries(kObject, entries, [&](const CacheAction& shared) { action = shared; });
    if (!control_.TryInline({.callee = entries.front().payload,
                             .receiver = kObject,
                             .first_argument = kValue,
                             .argument_count = 1})) {
      CallAccessor(*action, Boxed(kObject), kObject, kValue);
    }
    return;
  }
  const ValueFacts facts = operands_.FactsOf(kObject);
  if (facts.unmade != nullptr && entries.size() == 1 && facts.shape == entries.front().shape &&
      SlotOf(entries.front())->kind == Variable::Kind::kInlineSlot) {
    ForKnownEntries(kObject, entries, [](const CacheAction&) {});
  } else {
    const Reg object = Boxed(kObject);
    const Reg value = Boxed(kValue);
    ForKnownEntries(kObject, entries, [&](const CacheAction& action) {
      StoreByAction(action, object, value, TypesOf(kValue), facts.is_young);
    });
  }
  for (const KnownEntry& entry : entries) {
    if (AddsProperty(entry.kind)) operands_.ForgetShape(entry.shape);
    operands_.NoteStore(kObject, *SlotOf(entry),
                        AreAlike(entries) ? std::optional(kValue) : std::nullopt);
  }
  if (entries.size() == 1 && AddsProperty(entries[0].kind)) {
    operands_.Learn(kObject, {.types = Types::kObject, .shape = entries[0].next_shape});
  }
}

void Emitter::SetNamed(OperandIndex cache, Routine slow) {
  constexpr OperandIndex kObject{0}, kValue{1};
  if (const std::span<const KnownEntry> entries = cases_.TryKnownEntries(kObject, cache);
      !entries.empty()) {
    ExpectKeyOf(cache);
    SetKnown(entries);
    return Done();
  }
  if (!feedback().speculates) {
    const Reg object = AnyCell(kObject);
    ProbeCache(object, cache);
    StoreProbed(object, kValue);
  }
  if (TryLast(kNoCase)) FinishSlowly(slow);
}

// The cache says where a function whose Symbol.hasInstance is the usual one keeps its `prototype`.
void Emitter::InstanceOf() {
  constexpr OperandIndex kValue{1}, kFunction{2}, kCache{3};
  // The prototype to look for is in kResult.
  const auto search_prototypes = [this](Reg value) {
    const CodeLabel next = a_.NewLabel();
    const CodeLabel decided = a_.NewLabel();
    a_.JumpUnlessObject(kResult, Miss());
    a_.LoadValue(kExtra, Value::Boolean(false));
    a_.JumpUnlessObject(value, decided);
    a_.Move(kIndex, value);
    a_.Bind(next);
    a_.JumpIf(HasType(kIndex, CellType::kProxy), Miss());
    a_.LoadPrototypeOf(kIndex, kIndex);
    a_.JumpIf(HoldsHole(kIndex), decided);
    a_.JumpIf(NotEqual(kIndex, kResult), next);
    a_.LoadValue(kExtra, Value::Boolean(true));
    a_.Bind(decided);
    FinishWith(kExtra, Types::kBoolean);
  };
  if (const std::span<const KnownEntry> entries = cases_.TryKnownEntries(kFunction, kCache);
      !entries.empty()) {
    const Reg value = Boxed(kValue);
    const Reg function = Boxed(kFunction);
    ForKnownEntries(kFunction, entries,
                    [&](const CacheAction& action) { LoadByAction(action, function); });
    return search_prototypes(value);
  }
  if (!feedback().speculates) {
    const Reg function = AnyCell(kFunction);
    ProbeCache(function, kCache);
    ForProbedEntry(
        {CacheKind::kFunctionPrototype, CacheKind::kOverflowSlot, CacheKind::kInlineSlot},
        [&](const CacheAction& action) {
          LoadByAction(action, function);
          search_prototypes(Boxed(kValue));
        });
  }
  if (TryLast(kNoCase)) FinishSlowly(Routine::kInstanceOf);
}

}  // namespace tickvm::js
