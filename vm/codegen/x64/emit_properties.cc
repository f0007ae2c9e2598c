// Bytecodes that go through a property cache.

#include <algorithm>
#include <vector>

#include "vm/caches/property_caches.h"
#include "vm/codegen/x64/emitter.h"
#include "vm/objects/array.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {
namespace {

constexpr int kNoOperand = -1;

bool IsLength(CacheKind kind) {
  return kind == CacheKind::kArrayLength || kind == CacheKind::kStringLength ||
         kind == CacheKind::kTypedArrayLength;
}

Mem FirstShapeOf(Mem cache) {
  cache.setSize(sizeof(ShapeId));
  return cache;
}

}  // namespace

// A global's cache holds the offset of its word where others hold a shape.
void Emitter::LoadGlobal() {
  if (tier_.Try(kFastCase)) {
    a_.movsxd(rax, FirstShapeOf(tier_.Pinned(1)));
    a_.mov(rax, ptr(kIsolate, rax));
    a_.JumpIfHole(rax, tier_.Miss());
    FinishWith(rax, Types::kInitialized);
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow::LoadGlobal);
}

void Emitter::StoreGlobal() {
  if (tier_.Try(kFastCase)) {
    const Gp value = tier_.Boxed(0);
    const Mem variable = qword_ptr(kIsolate, rcx);
    a_.movsxd(rcx, FirstShapeOf(tier_.Pinned(1)));
    a_.cmp(variable, 0);
    a_.je(tier_.Miss());
    StoreField(Gp(), variable, value, tier_.TypesOf(0));
    tier_.Done();
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow::StoreGlobal);
}

// The arms join at the end. Entries that are alike and adjacent share one.
void Emitter::ForKnownEntries(int object, std::span<const KnownEntry> entries, ActionEmitter emit) {
  const Gp cell = AnyCell(object);
  const Mem shape = VM_FIELD(cell, Cell, shape_id);
  const auto action_of = [](const KnownEntry& entry) {
    return CacheAction{entry.kind, entry.offset,
                       entry.copy.value_or(Mem()).cloneAdjusted(offsetof(CacheEntry, payload))};
  };
  const auto compare = [this](const KnownEntry& entry) {
    if (entry.copy) {
      a_.cmp(eax, FirstShapeOf(*entry.copy));
    } else {
      a_.cmp(eax, entry.shape);
    }
  };

  if (const auto match = std::ranges::find(entries, tier_.ShapeOf(object), &KnownEntry::shape);
      match != entries.end()) {
    if (match->copy) {
      a_.cmp(FirstShapeOf(*match->copy), 0);
      a_.je(tier_.Miss());
    }
    return emit(action_of(*match));
  }
  if (entries.size() == 1) {
    if (entries[0].copy) {
      a_.mov(eax, shape);
      compare(entries[0]);
    } else {
      a_.cmp(shape, entries[0].shape);
    }
    a_.jne(tier_.Miss());
    tier_.Learn(object, entries[0].object_types, entries[0].shape);
    return emit(action_of(entries[0]));
  }

  const CodeLabel joined = a_.newLabel();
  CodeLabel arm = a_.newLabel();
  Types types{};
  a_.mov(eax, shape);
  for (size_t i = 0; i < entries.size(); ++i) {
    const KnownEntry& entry = entries[i];
    const bool is_last = i + 1 == entries.size();
    types = types | entry.object_types;
    compare(entry);
    if (!is_last && !entry.copy && entry.kind == entries[i + 1].kind &&
        entry.offset == entries[i + 1].offset) {
      a_.je(arm);
      continue;
    }
    const CodeLabel next = a_.newLabel();
    a_.jne(is_last ? tier_.Miss() : next);
    a_.bind(std::exchange(arm, a_.newLabel()));
    emit(action_of(entry));
    if (!is_last) a_.jmp(joined);
    a_.bind(next);
  }
  a_.bind(joined);
  tier_.Learn(object, types);
}

// Puts the entry in rdx, or misses.
void Emitter::ProbeCache(const Gp& object, int cache) {
  const CodeLabel found = a_.newLabel();
  a_.lea(rdx, tier_.Pinned(cache));
  a_.mov(eax, VM_FIELD(object, Cell, shape_id));
  a_.cmp(eax, VM_FIELD(rdx, CacheEntry, shape));
  a_.jne(a_.Defer([=, this, miss = tier_.Miss()] {
    const CodeLabel few = a_.newLabel();
    a_.cmp(VM_FIELD(rdx, PropertyCache, megamorphic), 0);
    a_.je(few);
    a_.mov(rdi, VM_FIELD(rdx, PropertyCache, key));
    a_.movzx(ecx, VM_FIELD(rdx, PropertyCache, mode));
    ProbeSharedCache(object, rdi, rcx, miss);
    a_.jmp(found);

    a_.bind(few);
    a_.movsxd(rdx, VM_FIELD(rdx, PropertyCache, more));
    a_.JumpIfHole(rdx, miss);
    a_.add(rdx, kIsolate);
    for (size_t i = 0; i < PropertyCache::kMoreEntries; ++i) {
      a_.cmp(eax, VM_FIELD(rdx, CacheEntry, shape));
      a_.je(found);
      a_.add(rdx, sizeof(CacheEntry));
    }
    a_.jmp(miss);
  }));
  a_.bind(found);
}

// The same for the shared table. `key` may be any value, as only true keys are found there.
void Emitter::ProbeSharedCache(const Gp& object, const Gp& key, const Quantity& mode,
                               const CodeLabel& miss) {
  static_assert(sizeof(SharedCacheEntry) == 2 << kSharedCacheHashShift);
  a_.mov(eax, VM_FIELD(object, Cell, shape_id));
  a_.mov(edx, eax);
  a_.xor_(edx, key.r32());
  a_.and_(edx, (kSharedCacheSize - 1) << kSharedCacheHashShift);
  a_.add(edx, edx);
  a_.add(rdx, mode.From(kIsolate, 3, offsetof(IsolateData, shared_caches)));
  a_.cmp(eax, VM_FIELD(rdx, CacheEntry, shape));
  a_.jne(miss);
  a_.cmp(key, VM_FIELD(rdx, SharedCacheEntry, key));
  a_.jne(miss);
}

// The entry is in rdx, and has one of these kinds. Each arm ends the case.
void Emitter::ForProbedEntry(std::initializer_list<CacheKind> kinds, ActionEmitter emit) {
  std::vector<int> choices;
  for (const CacheKind kind : kinds) choices.push_back(static_cast<int>(kind));
  a_.mov(ecx, VM_FIELD(rdx, CacheEntry, action));
  a_.movzx(eax, cl);
  a_.shr(ecx, CacheEntry::kOffsetShift);
  Select(rax, choices, [&](int kind) {
    emit({static_cast<CacheKind>(kind), rcx, VM_FIELD(rdx, CacheEntry, payload)});
  });
}

// Into rax, boxed.
void Emitter::LoadByAction(const CacheAction& action, const Gp& object) {
  switch (action.kind) {
    case CacheKind::kInlineSlot:
    case CacheKind::kInlineAccessor:
      a_.mov(rax, action.offset.From(object, 0));
      return;
    case CacheKind::kOverflowSlot:
    case CacheKind::kOverflowAccessor:
      a_.mov(rax, VM_FIELD(object, JSObject, overflow));
      a_.mov(rax, action.offset.From(rax, 0));
      return;
    case CacheKind::kFunctionPrototype:
      a_.mov(rax, VM_FIELD(object, JSFunction, prototype_property));
      return a_.JumpIfHole(rax, tier_.Miss());
    case CacheKind::kStringLength:
      a_.mov(eax, VM_FIELD(object, String, length));
      return a_.BoxInt32(rax, rax);
    case CacheKind::kArrayLength:
    case CacheKind::kTypedArrayLength:
      a_.mov(rax, action.kind == CacheKind::kArrayLength ? VM_FIELD(object, JSArray, length)
                                                         : VM_FIELD(object, JSTypedArray, length));
      a_.cmp(rax, INT32_MAX);
      a_.ja(tier_.Miss());
      return a_.BoxInt32(rax, rax);
    default:
      a_.mov(rax, action.payload);
  }
}

// Calls a getter, or a setter if there is a value.
void Emitter::CallAccessor(const CacheAction& action, const Gp& object, int receiver, int value) {
  const int argument_count = value == kNoOperand ? 0 : 1;
  LoadByAction(action, object);
  if (action.kind != CacheKind::kAccessor) {
    a_.mov(rax, VM_FIELD(rax, AccessorPair, getter));
    a_.JumpUnlessCell(rax, tier_.Miss());
  }
  a_.mov(rdi, rax);
  tier_.BeginCall();
  if (value != kNoOperand) PushOperand(value);
  PushOperand(receiver);
  a_.mov(eax, argument_count);
  a_.Load(rdx, Value::Undefined());
  InvokeCallee(action.kind == CacheKind::kAccessor ? Types::kFunction : Types::kObject);
  tier_.EndCall(argument_count, 1);
}

void Emitter::LoadProbed(const Gp& object, int receiver) {
  ForProbedEntry({CacheKind::kInlineSlot, CacheKind::kConstant, CacheKind::kOverflowSlot,
                  CacheKind::kArrayLength, CacheKind::kStringLength, CacheKind::kFunctionPrototype,
                  CacheKind::kTypedArrayLength, CacheKind::kAccessor, CacheKind::kInlineAccessor,
                  CacheKind::kOverflowAccessor},
                 [&](const CacheAction& action) {
                   if (CallsAccessor(action.kind)) {
                     CallAccessor(action, object, receiver, kNoOperand);
                   } else {
                     LoadByAction(action, object);
                   }
                   FinishWith(rax);
                 });
}

void Emitter::StoreByAction(const CacheAction& action, const Gp& object, const Gp& value,
                            Types types) {
  const bool is_inline =
      action.kind == CacheKind::kInlineSlot || action.kind == CacheKind::kAddInlineSlot;
  if (!is_inline) {
    const CodeLabel load = a_.newLabel();
    a_.bind(load);
    a_.mov(rdi, VM_FIELD(object, JSObject, overflow));
    if (action.kind == CacheKind::kAddOverflowSlot) {
      a_.imul(rax, VM_FIELD(rdi, FixedArray, length), kWordSize);
      a_.add(rax, sizeof(FixedArray));
      a_.Compare(rax, action.offset);
      a_.jbe(a_.Defer([=, this] {
        a_.mov(rsi, object);
        CallLeaf(leaf::ReserveNextSlot);
        a_.jmp(load);
      }));
    }
  }
  if (AddsProperty(action.kind)) {
    a_.mov(rax, action.payload);
    a_.mov(VM_FIELD(object, Cell, shape_id), eax);
  }
  const Gp host = is_inline ? object : rdi;
  StoreField(host, action.offset.From(host, 0), value, types);
}

// The object is operand 0.
void Emitter::StoreProbed(const Gp& object, int value) {
  ForProbedEntry({CacheKind::kInlineSlot, CacheKind::kAddInlineSlot, CacheKind::kOverflowSlot,
                  CacheKind::kAddOverflowSlot, CacheKind::kAccessor},
                 [&](const CacheAction& action) {
                   if (CallsAccessor(action.kind)) {
                     CallAccessor(action, object, 0, value);
                   } else {
                     StoreByAction(action, object, tier_.Boxed(value), Types::kAny);
                   }
                   tier_.Done();
                 });
}

void Emitter::GetNamed(int receiver, int cache, NativeFunction slow) {
  if (const std::span<const KnownEntry> entries = tier_.TryKnownEntries(cache); !entries.empty()) {
    const Gp object = tier_.Boxed(1);
    ForKnownEntries(1, entries, [&](const CacheAction& action) {
      if (CallsAccessor(action.kind)) return CallAccessor(action, object, receiver, kNoOperand);
      LoadByAction(action, object);
    });
    Types types{};
    for (const KnownEntry& entry : entries) {
      types = types | (IsLength(entry.kind)                 ? Types::kInt32
                       : entry.kind == CacheKind::kConstant ? entry.payload_types
                                                            : Types::kInitialized);
    }
    return FinishWith(rax, types);
  }
  if (!tier_.speculates()) {
    const Gp object = AnyCell(1);
    ProbeCache(object, cache);
    LoadProbed(object, receiver);
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow);
}

void Emitter::SetNamed() {
  if (const std::span<const KnownEntry> entries = tier_.TryKnownEntries(2); !entries.empty()) {
    const Gp object = tier_.Boxed(0);
    const Gp value = tier_.Boxed(1);
    ForKnownEntries(0, entries, [&](const CacheAction& action) {
      if (CallsAccessor(action.kind)) return CallAccessor(action, object, 0, 1);
      StoreByAction(action, object, value, tier_.TypesOf(1));
    });
    for (const KnownEntry& entry : entries) {
      if (AddsProperty(entry.kind)) tier_.ForgetShape(entry.shape);
    }
    if (entries.size() == 1 && AddsProperty(entries[0].kind)) {
      tier_.Learn(0, Types::kObject, entries[0].next_shape);
    }
    return tier_.Done();
  }
  if (!tier_.speculates()) {
    const Gp object = AnyCell(0);
    ProbeCache(object, 2);
    StoreProbed(object, 1);
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow::SetNamed);
}

// The cache says where a function whose Symbol.hasInstance is the usual one keeps its `prototype`.
void Emitter::InstanceOf() {
  const auto walk_to_prototype_in_rax = [this](const Gp& value) {
    const CodeLabel next = a_.newLabel();
    const CodeLabel decided = a_.newLabel();
    a_.JumpUnlessObject(rax, tier_.Miss());
    a_.Load(rdx, Value::Boolean(false));
    a_.JumpUnlessObject(value, decided);
    a_.mov(rcx, value);
    a_.bind(next);
    a_.cmp(a_.TypeOf(rcx), CellType::kProxy);
    a_.je(tier_.Miss());
    a_.movsxd(rcx, VM_FIELD(rcx, Cell, shape_id));
    a_.mov(rcx, qword_ptr(kIsolate, rcx, 0, offsetof(Shape, prototype)));
    a_.JumpIfHole(rcx, decided);
    a_.cmp(rcx, rax);
    a_.jne(next);
    a_.Load(rdx, Value::Boolean(true));
    a_.bind(decided);
    FinishWith(rdx, Types::kBoolean);
  };
  if (const std::span<const KnownEntry> entries = tier_.TryKnownEntries(3); !entries.empty()) {
    const Gp value = tier_.Boxed(1);
    const Gp function = tier_.Boxed(2);
    ForKnownEntries(2, entries, [&](const CacheAction& action) { LoadByAction(action, function); });
    return walk_to_prototype_in_rax(value);
  }
  if (!tier_.speculates()) {
    const Gp function = AnyCell(2);
    ProbeCache(function, 3);
    ForProbedEntry(
        {CacheKind::kFunctionPrototype, CacheKind::kOverflowSlot, CacheKind::kInlineSlot},
        [&](const CacheAction& action) {
          LoadByAction(action, function);
          walk_to_prototype_in_rax(tier_.Boxed(1));
        });
  }
  if (tier_.TrySlow(kNoCase)) FinishSlowly(slow::InstanceOf);
}

}  // namespace tickvm::js
