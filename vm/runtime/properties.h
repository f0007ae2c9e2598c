// The specification's operations on the properties of any object, exotic or not.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/base/intrinsics.h"
#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/object.h"
#include "vm/objects/own_property.h"

namespace tickvm::js {

// Lives on the C++ stack and roots its values. An absent value is the hole.
struct PropertyDescriptor {
  explicit PropertyDescriptor(Isolate& vm);
  // A complete data descriptor.
  PropertyDescriptor(Isolate& vm, Value data, Attributes attributes);
  void SetData(Value data, Attributes attributes);

  bool IsAccessor() const { return !getter->IsHole() || !setter->IsHole(); }
  bool IsData() const { return !value->IsHole() || writable.has_value(); }

  Root<> value;
  Root<> getter;
  Root<> setter;
  std::optional<bool> writable;
  std::optional<bool> enumerable;
  std::optional<bool> configurable;
};

// Whether a refusal is a TypeError that names its cause, or a result of false.
enum class OnFailure : bool { kReturnFalse, kThrow };

// Internal methods. Get and Set take primitives too; undefined and null are a TypeError.
Result<Value> Get(Isolate& vm, Handle<> target, PropertyKey key, Handle<> receiver);
Result<bool> Set(Isolate& vm, Handle<> target, PropertyKey key, Handle<> value, Handle<> receiver,
                 OnFailure on_failure);
Result<bool> GetOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            PropertyDescriptor& found);
Result<bool> DefineOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                               const PropertyDescriptor& descriptor, OnFailure on_failure);
Result<bool> HasProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key);
Result<bool> DeleteProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            OnFailure on_failure);
// Appends the keys' words (see PropertyKey::FromWord) in the specified order.
Result<void> OwnPropertyKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys);
// An object or null.
Result<Value> GetPrototypeOf(Isolate& vm, Handle<JSObject> object);
Result<bool> SetPrototypeOf(Isolate& vm, Handle<JSObject> object, Handle<> prototype,
                            OnFailure on_failure);
Result<bool> IsExtensible(Isolate& vm, Handle<JSObject> object);
Result<bool> PreventExtensions(Isolate& vm, Handle<JSObject> object, OnFailure on_failure);

inline Result<Value> Get(Isolate& vm, Handle<> target, PropertyKey key) {
  return Get(vm, target, key, target);
}
inline Result<bool> Set(Isolate& vm, Handle<> target, PropertyKey key, Handle<> value,
                        OnFailure on_failure = OnFailure::kThrow) {
  return Set(vm, target, key, value, target, on_failure);
}
Result<bool> CreateDataProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                Handle<> value, OnFailure on_failure = OnFailure::kThrow);
Result<bool> HasOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key);
// Undefined, or a callable.
Result<Value> GetMethod(Isolate& vm, Handle<> target, PropertyKey key);
Result<uint64_t> LengthOfArrayLike(Isolate& vm, Handle<JSObject> object);
// The words of the own enumerable keys that are no symbols.
Result<void> EnumerableOwnKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys);
// `excluded` holds keys' words.
Result<void> CopyDataProperties(Isolate& vm, Handle<JSObject> target, Handle<> source,
                                HandleSpan excluded);
Result<JSObject*> GetPrototypeFromConstructor(Isolate& vm, Handle<> new_target, Intrinsic fallback);
Result<Value> SpeciesConstructor(Isolate& vm, Handle<JSObject> object, Intrinsic fallback);
// Sees through proxies. Does not collect.
Result<bool> IsArray(Isolate& vm, Value value);

Result<bool> SetIntegrityLevel(Isolate& vm, Handle<JSObject> object, IntegrityLevel level);
Result<bool> TestIntegrityLevel(Isolate& vm, Handle<JSObject> object, IntegrityLevel level);

Result<void> ToPropertyDescriptor(Isolate& vm, Handle<> object, PropertyDescriptor& descriptor);
JSObject* FromPropertyDescriptor(Isolate& vm, const PropertyDescriptor& descriptor);
// `current` is null if there is no such property.
bool IsCompatibleDescriptor(bool extensible, const PropertyDescriptor& descriptor,
                            const PropertyDescriptor* current);

// What Get would find, in a few nanoseconds and with no side effect: the data value, the
// AccessorPair, undefined if absent, or the hole if that cannot be told. Fast paths use it to
// see that a built-in is unmodified.
Value PeekProperty(Isolate& vm, Cell* target, PropertyKey key);

// The ordinary internal methods, for exotic objects to fall back on.
Result<bool> OrdinaryGetOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                    PropertyDescriptor& found);
Result<bool> OrdinaryDefineOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                       const PropertyDescriptor& descriptor, OnFailure on_failure);
Result<Value> OrdinaryGet(Isolate& vm, Handle<> object, PropertyKey key, Handle<> receiver);
Result<bool> OrdinarySet(Isolate& vm, Handle<> object, PropertyKey key, Handle<> value,
                         Handle<> receiver, OnFailure on_failure);
Result<bool> OrdinaryHasProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key);
Result<bool> OrdinaryDeleteProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                    OnFailure on_failure);
Result<void> OrdinaryOwnPropertyKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys);

// How a class of exotic objects differs. A null entry is the ordinary method, which goes through
// `get_own` and `define_own` where the specification says so. Private keys never come here.
struct ExoticMethods {
  decltype(&OrdinaryGetOwnProperty) get_own = nullptr;
  decltype(&OrdinaryDefineOwnProperty) define_own = nullptr;
  decltype(&OrdinaryGet) get = nullptr;
  decltype(&OrdinarySet) set = nullptr;
  decltype(&OrdinaryHasProperty) has = nullptr;
  decltype(&OrdinaryDeleteProperty) remove = nullptr;
  decltype(&OrdinaryOwnPropertyKeys) own_keys = nullptr;
  decltype(&GetPrototypeOf) get_prototype = nullptr;
  decltype(&SetPrototypeOf) set_prototype = nullptr;
  decltype(&IsExtensible) is_extensible = nullptr;
  decltype(&PreventExtensions) prevent_extensions = nullptr;
};
extern const ExoticMethods kMappedArgumentsMethods;
extern const ExoticMethods kStringWrapperMethods;

}  // namespace tickvm::js
