#include "vm/builtins/object.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/group_by.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {
namespace {

JSObject* NewObjectInheriting(Isolate& vm, JSObject* prototype) {
  return JSObject::New(vm, Shape::Initial(vm, CellType::kObject, sizeof(JSObject), prototype,
                                          vm.plain_object_shape->inline_capacity));
}

Result<Value> ObjectConstructor(Isolate& vm, Arguments args) {
  const Handle<> new_target = args.new_target();
  if (!new_target->IsUndefined() && *new_target != Value(*args.callee())) {
    return NewObjectInheriting(
        vm, TRY(GetPrototypeFromConstructor(vm, new_target, Intrinsic::kObjectPrototype)));
  }
  if (args[0]->IsNullish()) return JSObject::NewPlain(vm);
  return ToObject(vm, *args[0]);
}

// The hole unless `key` is an own enumerable property.
Result<Value> GetIfOwnEnumerable(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  if (key.IsIndex()) {
    if (const Value element = object->DenseElement(key.index()); !element.IsHole()) return element;
  } else if (object->type < CellType::kFirstExotic) {
    const std::optional<PropertyInfo> found = object->shape()->Find(key);
    if (!found || (found->attributes & kEnumerable) == 0) return Value::Hole();
    if ((found->attributes & (kAccessor | kVirtual)) == 0) return *object->SlotAt(found->slot);
  }
  TRY(CheckInterrupts(vm));
  PropertyDescriptor own(vm);
  if (!TRY(GetOwnProperty(vm, object, key, own)) || !*own.enumerable) return Value::Hole();
  return Get(vm, object, key);
}

enum class KeyKinds : uint8_t { kStrings, kSymbols, kAll };

Result<void> OwnKeysOfKind(Isolate& vm, Handle<JSObject> object, KeyKinds kinds,
                           RootedVector& keys) {
  TRY(OwnPropertyKeys(vm, object, keys));
  if (kinds != KeyKinds::kAll) {
    std::erase_if(keys, [&](Value key) { return key.IsSymbol() != (kinds == KeyKinds::kSymbols); });
  }
  return {};
}

// Whether the shape can serve as the list of keys, whatever scripts do meanwhile.
bool IsListOfKeys(const Shape* shape) {
  return !shape->is_unique &&
         std::ranges::all_of(shape->properties(), &PropertyKey::IsAtom, &PropertyEntry::key);
}

// `visit` is Result<void>(PropertyKey, Handle<>).
template <typename Visit>
Result<void> ForEachOwnEnumerable(Isolate& vm, Handle<> source, KeyKinds kinds, Visit visit) {
  const Root object(vm, TRY(ToObject(vm, *source)));
  Root<> value(vm);
  if (HasNoElements(*object) && IsListOfKeys(object->shape())) {
    const Root shape(vm, object->shape());
    for (size_t i = 0, count = shape->properties().size(); i < count; ++i) {
      const auto [key, info] = shape->properties()[i];
      value = object->shape() == *shape && info.attributes == kDefaultAttributes
                  ? *object->SlotAt(info.slot)
                  : TRY(GetIfOwnEnumerable(vm, object, key));
      if (!value->IsHole()) TRY(visit(key, value));
    }
    return {};
  }
  RootedVector keys(vm);
  TRY(OwnKeysOfKind(vm, object, kinds, keys));
  for (const Value word : keys) {
    const PropertyKey key = PropertyKey::FromWord(word);
    value = TRY(GetIfOwnEnumerable(vm, object, key));
    if (!value->IsHole()) TRY(visit(key, value));
  }
  return {};
}

Result<Value> ObjectAssign(Isolate& vm, Arguments args) {
  const Root target(vm, TRY(ToObject(vm, *args[0])));
  for (size_t i = 1; i < args.size(); ++i) {
    if (args[i]->IsNullish()) continue;
    TRY(ForEachOwnEnumerable(vm, args[i], KeyKinds::kAll,
                             [&](PropertyKey key, Handle<> value) -> Result<void> {
                               TRY(Set(vm, target, key, value));
                               return {};
                             }));
  }
  return *target;
}

Result<Value> ObjectKeys(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  if (HasNoElements(*object)) {
    const std::span<const PropertyEntry> properties = object->shape()->properties();
    JSArray* const names = JSArray::New(vm, properties.size());
    for (const auto& [key, info] : properties) {
      if ((info.attributes & kEnumerable) != 0 && key.IsAtom()) {
        // Atoms are pinned, so they need no write barrier.
        *names->elements->at(names->length++).slot() = key.word();
      }
    }
    return names;
  }
  RootedVector keys(vm);
  TRY(EnumerableOwnKeys(vm, object, keys));
  return NewArrayOfKeys(vm, keys);
}

template <IterationKind kind>
Result<Value> ObjectValuesOrEntries(Isolate& vm, Arguments args) {
  const uint32_t likely_count = args[0]->IsObject() ? args[0]->AsCell()->shape()->slot_count : 0;
  const Root result(vm, JSArray::New(vm, likely_count));
  TRY(ForEachOwnEnumerable(vm, args[0], KeyKinds::kStrings, [&](PropertyKey key, Handle<> value) {
    const Value item =
        kind == IterationKind::kValues ? *value : NewEntry(vm, KeyToValue(vm, key), *value);
    return CreateElement(vm, result, result->length, item);
  }));
  return *result;
}

template <KeyKinds kinds>
Result<Value> ObjectOwnKeys(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  RootedVector keys(vm);
  TRY(OwnKeysOfKind(vm, object, kinds, keys));
  return NewArrayOfKeys(vm, keys);
}

Result<Value> DefinePropertiesFrom(Isolate& vm, Handle<JSObject> object, Handle<> properties) {
  // Every descriptor is read before any is applied. Each waits as its key and an inert copy.
  RootedVector pending(vm);
  TRY(ForEachOwnEnumerable(
      vm, properties, KeyKinds::kAll, [&](PropertyKey key, Handle<> value) -> Result<void> {
        PropertyDescriptor descriptor(vm);
        TRY(ToPropertyDescriptor(vm, value, descriptor));
        const auto box = [](std::optional<bool> flag) {
          return flag ? Value::Boolean(*flag) : Value::Hole();
        };
        pending.insert(pending.end(), {key.word(), *descriptor.value, *descriptor.getter,
                                       *descriptor.setter, box(descriptor.writable),
                                       box(descriptor.enumerable), box(descriptor.configurable)});
        return {};
      }));
  for (auto next = pending.begin(); next != pending.end();) {
    const PropertyKey key = PropertyKey::FromWord(*next++);
    PropertyDescriptor descriptor(vm);
    for (Root<>* field : {&descriptor.value, &descriptor.getter, &descriptor.setter}) {
      *field = *next++;
    }
    for (auto* flag : {&descriptor.writable, &descriptor.enumerable, &descriptor.configurable}) {
      if (const Value boxed = *next++; !boxed.IsHole()) *flag = boxed.IsTrue();
    }
    TRY(DefineOwnProperty(vm, object, key, descriptor, OnFailure::kThrow));
  }
  return *object;
}

Result<Value> ObjectCreate(Isolate& vm, Arguments args) {
  TRY(RequirePrototype(vm, *args[0]));
  const Root object(vm, NewObjectInheriting(vm, args[0]->TryAs<JSObject>()));
  if (args[1]->IsUndefined()) return *object;
  return DefinePropertiesFrom(vm, object, args[1]);
}

Result<Value> ObjectDefineProperties(Isolate& vm, Arguments args) {
  return DefinePropertiesFrom(vm, TRY(ObjectArgument(vm, args)), args[1]);
}

Result<Value> ObjectDefineProperty(Isolate& vm, Arguments args) {
  TRY(DefineFromObject(vm, TRY(ObjectArgument(vm, args)), args[1], args[2], OnFailure::kThrow));
  return *args[0];
}

Result<Value> ObjectGetOwnPropertyDescriptor(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  return DescribeOwnProperty(vm, object, args[1]);
}

Result<Value> ObjectGetOwnPropertyDescriptors(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  RootedVector keys(vm);
  TRY(OwnPropertyKeys(vm, object, keys));
  const Root result(vm, JSObject::NewPlain(vm));
  for (const Value word : keys) {
    TRY(CheckInterrupts(vm));
    const PropertyKey key = PropertyKey::FromWord(word);
    PropertyDescriptor own(vm);
    if (TRY(GetOwnProperty(vm, object, key, own)))
      result->Put(key, FromPropertyDescriptor(vm, own));
  }
  return *result;
}

Result<Value> ObjectFromEntries(Isolate& vm, Arguments args) {
  const Root result(vm, JSObject::NewPlain(vm));
  TRY(ForEachIterated(vm, args[0], [&](Handle<> entry) -> Result<void> {
    if (!entry->IsObject()) {
      return ThrowTypeError(vm, "Iterator value ", Describe(vm, *entry), " is not an entry object");
    }
    const Root name(vm, TRY(GetElement(vm, entry.Cast<JSObject>(), 0)));
    const Root value(vm, TRY(GetElement(vm, entry.Cast<JSObject>(), 1)));
    const PropertyKey key = TRY(ToPropertyKey(vm, name));
    result->Put(key, *value);
    return {};
  }));
  return *result;
}

Result<Value> ObjectGroupBy(Isolate& vm, Arguments args) {
  const Root groups(vm, NewObjectInheriting(vm, nullptr));
  TRY(GroupItems(vm, args, [&](Handle<> name) -> Result<JSArray*> {
    const Root key(vm, TRY(ToPropertyKey(vm, name)));
    if (auto* const found = TRY(Get(vm, groups, key)).TryAs<JSArray>()) return found;
    JSArray* const group = JSArray::New(vm);
    groups->Put(key, group);
    return group;
  }));
  return *groups;
}

Result<Value> ObjectGetPrototypeOf(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  return GetPrototypeOf(vm, object);
}

Result<Value> ObjectSetPrototypeOf(Isolate& vm, Arguments args) {
  if (args[0]->IsNullish()) {
    return ThrowTypeError(vm, "Object.setPrototypeOf called on null or undefined");
  }
  TRY(RequirePrototype(vm, *args[1]));
  if (args[0]->IsObject()) {
    TRY(SetPrototypeOf(vm, args[0].Cast<JSObject>(), args[1], OnFailure::kThrow));
  }
  return *args[0];
}

Result<Value> ObjectHasOwn(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Value::Boolean(TRY(HasOwnProperty(vm, object, key)));
}

Result<Value> ObjectIs(Isolate&, Arguments args) {
  return Value::Boolean(SameValue(*args[0], *args[1]));
}

Result<Value> ObjectIsExtensible(Isolate& vm, Arguments args) {
  return Value::Boolean(args[0]->IsObject() && TRY(IsExtensible(vm, args[0].Cast<JSObject>())));
}

Result<Value> ObjectPreventExtensions(Isolate& vm, Arguments args) {
  if (args[0]->IsObject()) TRY(PreventExtensions(vm, args[0].Cast<JSObject>(), OnFailure::kThrow));
  return *args[0];
}

template <IntegrityLevel level>
Result<Value> ObjectSetIntegrity(Isolate& vm, Arguments args) {
  if (args[0]->IsObject() && !TRY(SetIntegrityLevel(vm, args[0].Cast<JSObject>(), level))) {
    return ThrowTypeError(vm, level == IntegrityLevel::kFrozen ? "Cannot freeze " : "Cannot seal ",
                          Describe(vm, *args[0]));
  }
  return *args[0];
}

template <IntegrityLevel level>
Result<Value> ObjectTestIntegrity(Isolate& vm, Arguments args) {
  return Value::Boolean(!args[0]->IsObject() ||
                        TRY(TestIntegrityLevel(vm, args[0].Cast<JSObject>(), level)));
}

}  // namespace

Result<Value> DescribeOwnProperty(Isolate& vm, Handle<JSObject> object, Handle<> name) {
  const Root key(vm, TRY(ToPropertyKey(vm, name)));
  PropertyDescriptor own(vm);
  if (!TRY(GetOwnProperty(vm, object, key, own))) return Value::Undefined();
  return FromPropertyDescriptor(vm, own);
}

Result<bool> DefineFromObject(Isolate& vm, Handle<JSObject> object, Handle<> name,
                              Handle<> attributes, OnFailure on_failure) {
  const Root key(vm, TRY(ToPropertyKey(vm, name)));
  PropertyDescriptor descriptor(vm);
  TRY(ToPropertyDescriptor(vm, attributes, descriptor));
  return DefineOwnProperty(vm, object, key, descriptor, on_failure);
}

Result<void> RequirePrototype(Isolate& vm, Value value) {
  if (value.IsObject() || value.IsNull()) return {};
  return ThrowTypeError(vm,
                        "Object prototype may only be an Object or null: ", Describe(vm, value));
}

JSArray* NewArrayOfKeys(Isolate& vm, std::span<const Value> keys) {
  JSArray* const array = JSArray::New(vm, keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    const PropertyKey key = PropertyKey::FromWord(keys[i]);
    if (key.IsIndex()) array->elements->at(i) = KeyToValue(vm, key);
  }
  return array;
}

void InstallObject(Isolate& vm) {
  Installer object =
      InstallConstructor(vm, "Object", 1, ObjectConstructor, Intrinsic::kObjectPrototype);
  vm.SetIntrinsic(Intrinsic::kObjectConstructor, object.target());
  object.Method("assign", 2, ObjectAssign);
  object.Method("create", 2, ObjectCreate);
  object.Method("defineProperties", 2, ObjectDefineProperties);
  object.Method("defineProperty", 3, ObjectDefineProperty);
  object.Method("entries", 1, ObjectValuesOrEntries<IterationKind::kEntries>);
  object.Method("freeze", 1, ObjectSetIntegrity<IntegrityLevel::kFrozen>);
  object.Method("fromEntries", 1, ObjectFromEntries);
  object.Method("getOwnPropertyDescriptor", 2, ObjectGetOwnPropertyDescriptor);
  object.Method("getOwnPropertyDescriptors", 1, ObjectGetOwnPropertyDescriptors);
  object.Method("getOwnPropertyNames", 1, ObjectOwnKeys<KeyKinds::kStrings>);
  object.Method("getOwnPropertySymbols", 1, ObjectOwnKeys<KeyKinds::kSymbols>);
  object.Method("getPrototypeOf", 1, ObjectGetPrototypeOf);
  object.Method("groupBy", 2, ObjectGroupBy);
  object.Method("hasOwn", 2, ObjectHasOwn);
  object.Method("is", 2, ObjectIs);
  object.Method("isExtensible", 1, ObjectIsExtensible);
  object.Method("isFrozen", 1, ObjectTestIntegrity<IntegrityLevel::kFrozen>);
  object.Method("isSealed", 1, ObjectTestIntegrity<IntegrityLevel::kSealed>);
  object.Method("keys", 1, ObjectKeys);
  object.Method("preventExtensions", 1, ObjectPreventExtensions);
  object.Method("seal", 1, ObjectSetIntegrity<IntegrityLevel::kSealed>);
  object.Method("setPrototypeOf", 2, ObjectSetPrototypeOf);
  object.Method("values", 1, ObjectValuesOrEntries<IterationKind::kValues>);
}

}  // namespace tickvm::js
