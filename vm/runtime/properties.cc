// The specification's operations that are built on the internal methods.
#include "vm/runtime/properties.h"

#include "vm/heap/isolate.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/objects/proxy.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/exotic.h"

namespace tickvm::js {

Result<Value> GetMethod(Isolate& vm, Handle<> target, PropertyKey key) {
  const Value method = TRY(Get(vm, target, key));
  if (method.IsNullish()) return Value::Undefined();
  if (IsCallable(method)) return method;
  return ThrowTypeError(vm, Describe(vm, method), " is not a function");
}

Result<uint64_t> LengthOfArrayLike(Isolate& vm, Handle<JSObject> object) {
  if (object->type == CellType::kArray) return object.Cast<JSArray>()->length;
  const Root length(vm, TRY(Get(vm, object, Name<"length">(vm))));
  return ToLength(vm, length);
}

Result<JSObject*> GetPrototypeFromConstructor(Isolate& vm, Handle<> new_target,
                                              Intrinsic fallback) {
  const Value prototype = TRY(Get(vm, new_target, Name<"prototype">(vm)));
  if (prototype.IsObject()) return prototype.As<JSObject>();
  // The specification looks for the constructor's realm, which a revoked proxy does not have.
  TRY(IsArray(vm, *new_target));
  return *vm.intrinsic(fallback);
}

Result<Value> SpeciesConstructor(Isolate& vm, Handle<JSObject> object, Intrinsic fallback) {
  const Root constructor(vm, TRY(Get(vm, object, Name<"constructor">(vm))));
  if (constructor->IsUndefined()) return *vm.intrinsic(fallback);
  if (!constructor->IsObject())
    return ThrowTypeError(vm, "The .constructor property is not an object");
  const Value species = TRY(Get(vm, constructor, Name<"@@species">(vm)));
  if (species.IsNullish()) return *vm.intrinsic(fallback);
  if (IsConstructor(species)) return species;
  return ThrowTypeError(vm, "object.constructor[Symbol.species] is not a constructor");
}

Result<bool> IsArray(Isolate& vm, Value value) {
  while (const JSProxy* const proxy = value.TryAs<JSProxy>()) {
    if (*proxy->target == nullptr)
      return ThrowTypeError(vm, "Cannot use a proxy that has been revoked");
    value = *proxy->target;
  }
  return value.Is<JSArray>();
}

Result<bool> SetIntegrityLevel(Isolate& vm, Handle<JSObject> object, IntegrityLevel level) {
  if (object->type < CellType::kFirstExotic) {
    RestrictProperties(*object, level);
    return true;
  }
  if (!TRY(PreventExtensions(vm, object, OnFailure::kReturnFalse))) return false;
  RootedVector keys(vm);
  TRY(OwnPropertyKeys(vm, object, keys));
  for (const Value word : keys) {
    const PropertyKey key = PropertyKey::FromWord(word);
    PropertyDescriptor change(vm);
    change.configurable = false;
    if (level == IntegrityLevel::kFrozen) {
      PropertyDescriptor current(vm);
      if (!TRY(GetOwnProperty(vm, object, key, current))) continue;
      if (!current.IsAccessor()) change.writable = false;
    }
    TRY(DefineOwnProperty(vm, object, key, change, OnFailure::kThrow));
  }
  return true;
}

Result<bool> TestIntegrityLevel(Isolate& vm, Handle<JSObject> object, IntegrityLevel level) {
  if (WasRestricted(*object, level)) return true;
  if (TRY(IsExtensible(vm, object))) return false;
  RootedVector keys(vm);
  TRY(OwnPropertyKeys(vm, object, keys));
  for (const Value word : keys) {
    PropertyDescriptor own(vm);
    if (!TRY(GetOwnProperty(vm, object, PropertyKey::FromWord(word), own))) continue;
    if (*own.configurable || (level == IntegrityLevel::kFrozen && own.writable == true)) {
      return false;
    }
  }
  return true;
}

}  // namespace tickvm::js
