#include "vm/builtins/array_elements.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/object.h"
#include "vm/builtins/receiver.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Result<Value> ReflectApply(Isolate& vm, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  RootedVector list(vm);
  TRY(CreateListFromArrayLike(vm, args[2], list));
  return Call(vm, args[0], *args[1], list);
}

Result<Value> ReflectConstruct(Isolate& vm, Arguments args) {
  const Handle<> new_target = args[args.size() > 2 ? 2 : 0];
  TRY(RequireConstructor(vm, *args[0]));
  TRY(RequireConstructor(vm, *new_target));
  RootedVector list(vm);
  TRY(CreateListFromArrayLike(vm, args[1], list));
  return Construct(vm, args[0], list, new_target);
}

Result<Value> ReflectDefineProperty(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  return Value::Boolean(
      TRY(DefineFromObject(vm, target, args[1], args[2], OnFailure::kReturnFalse)));
}

Result<Value> ReflectDeleteProperty(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Value::Boolean(TRY(DeleteProperty(vm, target, key, OnFailure::kReturnFalse)));
}

Result<Value> ReflectGet(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Get(vm, target, key, args[args.size() > 2 ? 2 : 0]);
}

Result<Value> ReflectGetOwnPropertyDescriptor(Isolate& vm, Arguments args) {
  return DescribeOwnProperty(vm, TRY(ObjectArgument(vm, args)), args[1]);
}

Result<Value> ReflectGetPrototypeOf(Isolate& vm, Arguments args) {
  return GetPrototypeOf(vm, TRY(ObjectArgument(vm, args)));
}

Result<Value> ReflectHas(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Value::Boolean(TRY(HasProperty(vm, target, key)));
}

Result<Value> ReflectIsExtensible(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(IsExtensible(vm, TRY(ObjectArgument(vm, args)))));
}

Result<Value> ReflectOwnKeys(Isolate& vm, Arguments args) {
  RootedVector keys(vm);
  TRY(OwnPropertyKeys(vm, TRY(ObjectArgument(vm, args)), keys));
  return NewArrayOfKeys(vm, keys);
}

Result<Value> ReflectPreventExtensions(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  return Value::Boolean(TRY(PreventExtensions(vm, target, OnFailure::kReturnFalse)));
}

Result<Value> ReflectSet(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  const Handle<> receiver = args[args.size() > 3 ? 3 : 0];
  return Value::Boolean(TRY(Set(vm, target, key, args[2], receiver, OnFailure::kReturnFalse)));
}

Result<Value> ReflectSetPrototypeOf(Isolate& vm, Arguments args) {
  const Handle<JSObject> target = TRY(ObjectArgument(vm, args));
  TRY(RequirePrototype(vm, *args[1]));
  return Value::Boolean(TRY(SetPrototypeOf(vm, target, args[1], OnFailure::kReturnFalse)));
}

}  // namespace

void InstallReflect(Isolate& vm) {
  Installer reflect = InstallNamespace(vm, "Reflect");
  reflect.Method("apply", 3, ReflectApply);
  reflect.Method("construct", 2, ReflectConstruct);
  reflect.Method("defineProperty", 3, ReflectDefineProperty);
  reflect.Method("deleteProperty", 2, ReflectDeleteProperty);
  reflect.Method("get", 2, ReflectGet);
  reflect.Method("getOwnPropertyDescriptor", 2, ReflectGetOwnPropertyDescriptor);
  reflect.Method("getPrototypeOf", 1, ReflectGetPrototypeOf);
  reflect.Method("has", 2, ReflectHas);
  reflect.Method("isExtensible", 1, ReflectIsExtensible);
  reflect.Method("ownKeys", 1, ReflectOwnKeys);
  reflect.Method("preventExtensions", 1, ReflectPreventExtensions);
  reflect.Method("set", 3, ReflectSet);
  reflect.Method("setPrototypeOf", 2, ReflectSetPrototypeOf);
  reflect.ToStringTag("Reflect");
}

}  // namespace tickvm::js
