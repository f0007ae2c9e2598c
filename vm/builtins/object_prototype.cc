// The methods of Object.prototype, with those of Annex B.

#include "vm/builtins/installer.h"
#include "vm/builtins/object.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {
namespace {

// A member of PropertyDescriptor: its getter or its setter.
using AccessorHalf = Root<> PropertyDescriptor::*;

Result<Value> ObjectHasOwnProperty(Isolate& vm, Arguments args) {
  const Root key(vm, TRY(ToPropertyKey(vm, args[0])));
  if (args.receiver()->IsObject()) {
    return Value::Boolean(TRY(HasOwnProperty(vm, args.receiver().Cast<JSObject>(), key)));
  }
  const Root wrapper(vm, TRY(ToObject(vm, *args.receiver())));
  return Value::Boolean(TRY(HasOwnProperty(vm, wrapper, key)));
}

// Moves `object` to its prototype, unless it has none.
Result<bool> StepToPrototype(Isolate& vm, Root<JSObject>& object) {
  TRY(CheckInterrupts(vm));
  object = TRY(GetPrototypeOf(vm, object)).TryAs<JSObject>();
  return *object != nullptr;
}

Result<Value> ObjectIsPrototypeOf(Isolate& vm, Arguments args) {
  if (!args[0]->IsObject()) return Value::Boolean(false);
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  Root ancestor(vm, args[0]->As<JSObject>());
  while (TRY(StepToPrototype(vm, ancestor))) {
    if (*ancestor == *object) return Value::Boolean(true);
  }
  return Value::Boolean(false);
}

Result<Value> ObjectPropertyIsEnumerable(Isolate& vm, Arguments args) {
  const Root key(vm, TRY(ToPropertyKey(vm, args[0])));
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  PropertyDescriptor own(vm);
  return Value::Boolean(TRY(GetOwnProperty(vm, object, key, own)) && *own.enumerable);
}

Result<Value> ObjectToLocaleString(Isolate& vm, Arguments args) {
  const Root method(vm, TRY(Get(vm, args.receiver(), Name<"toString">(vm))));
  return Call(vm, method, *args.receiver());
}

Result<Value> ObjectValueOf(Isolate& vm, Arguments args) { return ToObject(vm, *args.receiver()); }

Result<String*> UntaggedObjectString(Isolate& vm, JSObject* object) {
  if (IsCallable(object)) return Atom<"[object Function]">(vm);
  switch (object->type) {
    case CellType::kArguments:
    case CellType::kMappedArguments:
      return Atom<"[object Arguments]">(vm);
    case CellType::kError:
      return Atom<"[object Error]">(vm);
    case CellType::kBooleanWrapper:
      return Atom<"[object Boolean]">(vm);
    case CellType::kNumberWrapper:
      return Atom<"[object Number]">(vm);
    case CellType::kStringWrapper:
      return Atom<"[object String]">(vm);
    case CellType::kDate:
      return Atom<"[object Date]">(vm);
    case CellType::kRegExp:
      return Atom<"[object RegExp]">(vm);
    default:
      return TRY(IsArray(vm, object)) ? Atom<"[object Array]">(vm) : Atom<"[object Object]">(vm);
  }
}

Result<Value> ObjectGetProto(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  return GetPrototypeOf(vm, object);
}

Result<Value> ObjectSetProto(Isolate& vm, Arguments args) {
  if (args.receiver()->IsNullish()) return ThrowIncompatibleReceiver(vm, args);
  if (args.receiver()->IsObject() && (args[0]->IsObject() || args[0]->IsNull())) {
    TRY(SetPrototypeOf(vm, args.receiver().Cast<JSObject>(), args[0], OnFailure::kThrow));
  }
  return Value::Undefined();
}

template <AccessorHalf half>
Result<Value> ObjectDefineAccessor(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  TRY(RequireCallable(vm, *args[1]));
  PropertyDescriptor descriptor(vm);
  descriptor.*half = *args[1];
  descriptor.enumerable = descriptor.configurable = true;
  const Root key(vm, TRY(ToPropertyKey(vm, args[0])));
  TRY(DefineOwnProperty(vm, object, key, descriptor, OnFailure::kThrow));
  return Value::Undefined();
}

template <AccessorHalf half>
Result<Value> ObjectLookUpAccessor(Isolate& vm, Arguments args) {
  Root object(vm, TRY(ToObject(vm, *args.receiver())));
  const Root key(vm, TRY(ToPropertyKey(vm, args[0])));
  PropertyDescriptor own(vm);
  while (!TRY(GetOwnProperty(vm, object, key, own))) {
    if (!TRY(StepToPrototype(vm, object))) return Value::Undefined();
  }
  return own.IsAccessor() ? *(own.*half) : Value::Undefined();
}

}  // namespace

Result<Value> ObjectToString(Isolate& vm, Arguments args) {
  if (args.receiver()->IsUndefined()) return Atom<"[object Undefined]">(vm);
  if (args.receiver()->IsNull()) return Atom<"[object Null]">(vm);
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  String* const untagged = TRY(UntaggedObjectString(vm, *object));  // Permanent and pinned.
  String* const tag = TRY(Get(vm, object, Name<"@@toStringTag">(vm))).TryAs<String>();
  if (tag == nullptr) return untagged;
  return String::Concat(vm, TRY(String::Concat(vm, Atom<"[object ">(vm), tag)), Atom<"]">(vm));
}

void InstallObjectPrototype(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kObjectPrototype, "Object.prototype");
  prototype.Method("hasOwnProperty", 1, ObjectHasOwnProperty);
  prototype.Method("isPrototypeOf", 1, ObjectIsPrototypeOf);
  prototype.Method("propertyIsEnumerable", 1, ObjectPropertyIsEnumerable);
  prototype.Method("toLocaleString", 0, ObjectToLocaleString);
  prototype.Method("toString", 0, ObjectToString);
  prototype.Method("valueOf", 0, ObjectValueOf);
  prototype.Accessor("__proto__", ObjectGetProto, ObjectSetProto);
  prototype.Method("__defineGetter__", 2, ObjectDefineAccessor<&PropertyDescriptor::getter>);
  prototype.Method("__defineSetter__", 2, ObjectDefineAccessor<&PropertyDescriptor::setter>);
  prototype.Method("__lookupGetter__", 1, ObjectLookUpAccessor<&PropertyDescriptor::getter>);
  prototype.Method("__lookupSetter__", 1, ObjectLookUpAccessor<&PropertyDescriptor::setter>);
}

}  // namespace tickvm::js
