#include "vm/runtime/slow_paths.h"

#include "vm/caches/property_caches.h"
#include "vm/heap/isolate.h"
#include "vm/objects/array.h"
#include "vm/objects/bigint.h"
#include "vm/objects/property_table.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/call.h"
#include "vm/runtime/callee_text.h"
#include "vm/runtime/construction.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/for_in.h"
#include "vm/runtime/global_scope.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js::slow {
namespace {

PropertyCache& CacheAt(Isolate& vm, Handle<> offset) {
  return *PinnedAt<PropertyCache>(vm, static_cast<PinnedOffset>(offset->AsInt32()));
}

Result<Value> Store(Isolate& vm, Handle<> target, PropertyKey key, Handle<> value,
                    AccessMode mode) {
  if (mode == AccessMode::kDefine) {
    TRY(CreateDataProperty(vm, target.Cast<JSObject>(), key, value));
  } else {
    TRY(Set(vm, target, key, value,
            mode == AccessMode::kStrictStore ? OnFailure::kThrow : OnFailure::kReturnFalse));
  }
  return Value::Undefined();
}

PropertyKey CachePrivateAccess(Isolate& vm, PropertyCache& cache, Value target, Value symbol) {
  const PropertyKey key = PropertyKey::FromWord(symbol);
  if (cache.key.IsEmpty()) cache.key = key;
  if (cache.key == key) {
    vm.caches().Update(cache, target);
  } else {
    cache.irregular = true;
    if (target.IsCell())
      vm.caches().UpdateShared(target.AsCell(), key, cache.mode, KeyOrigin::kNamed);
  }
  return key;
}

// An object key is not converted if the access is bound to fail.
Result<void> RequireBaseForKey(Isolate& vm, Value base, Value key, std::string_view verb) {
  if (!base.IsNullish() || !key.IsObject()) return {};
  return ThrowTypeError(vm, "Cannot ", verb, " properties of ", Describe(vm, base));
}

PropertyKey ReadyKeyOf(Value name) {
  return name.IsString() ? KnownKeyOf(name.As<String>()) : PropertyKey();
}

// A computed key is never cached for a dictionary, so this is the quickest way to its plain data.
Field<Value>* FindInDictionary(Value target, Value name) {
  auto* const object = target.TryAs<PlainObject>();
  const PropertyKey key = ReadyKeyOf(name);
  if (object == nullptr || key.IsEmpty() || !object->shape()->IsDictionary()) return nullptr;
  const PropertyEntry* const entry = object->shape()->table().Find(key);
  if (entry == nullptr || entry->info.attributes != kDefaultAttributes) return nullptr;
  return &object->SlotAt(entry->info.slot);
}

// Null unless this is an element of a BigInt64Array or BigUint64Array, which machine code leaves to
// C++.
uint64_t* FindBigIntElement(Value target, Value index) {
  const auto* const array = index.IsInt32() ? target.TryAs<JSTypedArray>() : nullptr;
  if (array == nullptr || array->type < CellType::kBigInt64Array ||
      static_cast<uint64_t>(index.AsInt32()) >= array->length) {
    return nullptr;
  }
  return reinterpret_cast<uint64_t*>(array->data) + index.AsInt32();
}

Result<PropertyKey> KeyForAccess(Isolate& vm, Handle<> target, Handle<> name, AccessMode mode) {
  TRY(RequireBaseForKey(vm, *target, *name, mode == AccessMode::kLoad ? "read" : "set"));
  // Generated code looks in the table only with a key that takes no search.
  const bool is_ready = name->IsSymbol() || !ReadyKeyOf(*name).IsEmpty();
  const PropertyKey key = TRY(ToPropertyKey(vm, name));
  if (is_ready && target->IsCell() &&
      (target->AsCell()->type < CellType::kFirstFullyExotic || IsPrivate(key))) {
    vm.caches().UpdateShared(target->AsCell(), key, mode, KeyOrigin::kComputed);
  }
  return key;
}

}  // namespace

Result<Value> ToNumber(Isolate& vm, Arguments args) {
  if (args[0]->IsBoolean()) return Value::Int32(args[0]->IsTrue() ? 1 : 0);
  return Value::Number(TRY(js::ToNumber(vm, args[0])));
}

Result<Value> ToNumeric(Isolate& vm, Arguments args) { return js::ToNumeric(vm, args[0]); }

Result<Value> ToKey(Isolate& vm, Arguments args) {
  TRY(RequireBaseForKey(vm, *args[1], *args[0], "read"));
  return ToPrimitive(vm, args[0], PrimitiveHint::kString);
}

Result<Value> NewContext(Isolate& vm, Arguments args) {
  return FixedArray::New(vm, args.values().first(1), args[1]->AsInt32() + kContextFirstSlotIndex);
}

Result<Value> NewClosure(Isolate& vm, Arguments args) {
  return JSFunction::New(vm, args[0]->As<SharedFunction>(), *args[1]);
}

Result<Value> NewObject(Isolate& vm, Arguments args) {
  JSObject* const object = JSObject::New(vm, args[0]->As<Shape>());
  for (size_t i = 1; i < args.size(); ++i) object->SlotAt(i - 1) = *args[i];
  return object;
}

Result<Value> NewEmptyObject(Isolate& vm, Arguments) { return JSObject::NewPlain(vm); }

Result<Value> NewArray(Isolate& vm, Arguments args) { return JSArray::New(vm, args.values()); }

Result<Value> NewThis(Isolate& vm, Arguments args) {
  if (!IsConstructor(*args[0])) {
    return ThrowTypeError(vm, DescribeCallee(vm, *args[0]), " is not a constructor");
  }
  return NewReceiver(vm, args[0], args[1]);
}

Result<Value> LoadGlobal(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[0]);
  vm.caches().UpdateGlobal(cache);
  return LoadGlobalVariable(vm, cache.key, cache.mode == AccessMode::kLoad);
}

Result<Value> StoreGlobal(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[1]);
  TRY(StoreGlobalVariable(vm, cache.key, args[0], cache.mode == AccessMode::kStrictStore));
  vm.caches().UpdateGlobal(cache);
  return Value::Undefined();
}

Result<Value> GetNamed(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[1]);
  vm.caches().Update(cache, *args[0]);
  return Get(vm, args[0], cache.key);
}

Result<Value> GetSuper(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[2]);
  vm.caches().Update(cache, args[0]->Is<JSTypedArray>() ? Value::Undefined() : *args[0]);
  return Get(vm, args[0], cache.key, args[1]);
}

Result<Value> SetNamed(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[2]);
  vm.caches().Update(cache, *args[0]);
  return Store(vm, args[0], cache.key, args[1], cache.mode);
}

Result<Value> GetPrivate(Isolate& vm, Arguments args) {
  return Get(vm, args[0], CachePrivateAccess(vm, CacheAt(vm, args[2]), *args[0], *args[1]));
}

Result<Value> SetPrivate(Isolate& vm, Arguments args) {
  PropertyCache& cache = CacheAt(vm, args[3]);
  return Store(vm, args[0], CachePrivateAccess(vm, cache, *args[0], *args[2]), args[1], cache.mode);
}

Result<Value> GetKeyed(Isolate& vm, Arguments args) {
  if (const uint64_t* const element = FindBigIntElement(*args[0], *args[1])) {
    return args[0]->HasType(CellType::kBigInt64Array)
               ? BigInt::FromInt64(vm, static_cast<int64_t>(*element))
               : BigInt::FromUint64(vm, *element);
  }
  if (const Field<Value>* const slot = FindInDictionary(*args[0], *args[1])) return **slot;
  const Root key(vm, TRY(KeyForAccess(vm, args[0], args[1], AccessMode::kLoad)));
  return Get(vm, args[0], key);
}

Result<Value> GetIfPresent(Isolate& vm, Arguments args) {
  const PropertyKey key = PropertyKey::Index(static_cast<uint32_t>(args[1]->AsNumber()));
  if (!TRY(HasProperty(vm, args[0].Cast<JSObject>(), key))) return Value::Hole();
  return Get(vm, args[0], key);
}

Result<Value> SetKeyed(Isolate& vm, Arguments args) {
  if (uint64_t* const element =
          args[2]->IsBigInt() ? FindBigIntElement(*args[0], *args[1]) : nullptr) {
    *element = args[2]->As<BigInt>()->ToUint64();
    return Value::Undefined();
  }
  if (Field<Value>* const slot = FindInDictionary(*args[0], *args[1])) {
    *slot = *args[2];
    return Value::Undefined();
  }
  const auto mode = static_cast<AccessMode>(args[3]->AsInt32());
  const Root key(vm, TRY(KeyForAccess(vm, args[0], args[1], mode)));
  return Store(vm, args[0], key, args[2], mode);
}

Result<Value> InstanceOf(Isolate& vm, Arguments args) {
  vm.caches().Update(CacheAt(vm, args[2]), *args[1]);
  return Value::Boolean(TRY(js::InstanceOf(vm, args[0], args[1])));
}

Result<Value> IteratorStep(Isolate& vm, Arguments args) {
  if (args[1]->IsNumber()) return StepByIndex(vm, args[0], *args[1]);
  if (args[0]->Is<JSForInIterator>())
    return JSForInIterator::Step(vm, args[0].Cast<JSForInIterator>());
  return js::IteratorStep(vm, args[0], args[1]);
}

Result<Value> Throw(Isolate& vm, Arguments args) { return vm.Throw(*args[0]); }

Result<Value> ThrowUninitialized(Isolate& vm, Arguments args) {
  return js::ThrowUninitialized(vm, *args[1]);
}

Result<Value> ThrowStackOverflow(Isolate& vm, Arguments) { return js::ThrowStackOverflow(vm); }

Result<Value> CallNonFunction(Isolate& vm, Arguments args) {
  const Handle<> callee(args.callee().slot());
  if (!IsCallable(*callee)) {
    return ThrowTypeError(vm, DescribeCallee(vm, *callee), " is not a function");
  }
  if (args.new_target()->IsUndefined()) {
    return CallProxy(vm, callee.Cast<JSObject>(), args.receiver(), args);
  }
  return ConstructProxy(vm, callee.Cast<JSObject>(), args, args.new_target());
}

}  // namespace tickvm::js::slow
