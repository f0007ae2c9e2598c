// The internal methods that concern one object alone, and the operations made directly of them.

#include <algorithm>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/error_stack.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/refusals.h"

namespace tickvm::js {
namespace {

const ExoticMethods& MethodsFor(const JSObject* object, PropertyKey key) {
  return IsExoticFor(object, key) ? MethodsOf(object) : kOrdinaryMethods;
}

// Stores `change`, with what it leaves out taken from `current`, which is empty for a new property.
void ApplyDescriptor(JSObject* object, PropertyKey key, const PropertyDescriptor& change,
                     const PropertyDescriptor& current) {
  const auto flag = [&](std::optional<bool> PropertyDescriptor::*field, Attributes attribute) {
    return (change.*field).value_or((current.*field).value_or(false)) ? attribute : kNoAttributes;
  };
  const auto part = [&](Root<> PropertyDescriptor::*field) {
    const Value value = (change.*field)->IsHole() ? *(current.*field) : *(change.*field);
    return value.IsHole() ? Value::Undefined() : value;
  };
  const Attributes attributes = flag(&PropertyDescriptor::enumerable, kEnumerable) |
                                flag(&PropertyDescriptor::configurable, kConfigurable);
  if (change.IsAccessor() || (current.IsAccessor() && !change.IsData())) {
    object->PutAccessor(key, part(&PropertyDescriptor::getter), part(&PropertyDescriptor::setter),
                        attributes);
  } else {
    object->Put(key, part(&PropertyDescriptor::value),
                attributes | flag(&PropertyDescriptor::writable, kWritable));
  }
}

Result<bool> DefineArrayLength(Isolate& vm, Handle<JSArray> array, PropertyKey key,
                               const PropertyDescriptor& descriptor, OnFailure on_failure) {
  const uint32_t length = TRY(ToUint32(vm, descriptor.value));
  if (length != TRY(ToNumber(vm, descriptor.value))) {
    return ThrowRangeError(vm, "Invalid array length");
  }
  if (descriptor.enumerable == true || descriptor.configurable == true ||
      (!HasWritableLength(*array) && (descriptor.writable == true || length != array->length))) {
    return Refuse(vm, on_failure, Refusal::kRedefinition, *array, key);
  }
  const bool resized = ResizeArray(*array, length);
  if (descriptor.writable == false) array->Put(key, Value::Integer(length), kNoAttributes);
  if (resized) return true;
  return Refuse(vm, on_failure, Refusal::kDeletion, *array, PropertyKey::Index(array->length - 1));
}

Result<bool> RefusePrototype(Isolate& vm, OnFailure on_failure, std::string_view reason) {
  if (on_failure == OnFailure::kReturnFalse) return false;
  return ThrowTypeError(vm, reason);
}

// The keys of what the object stores that have all of `required`, in the specified order.
void AppendStoredKeys(const JSObject* object, Attributes required, bool with_symbols,
                      RootedVector& keys) {
  const Shape* const shape = object->shape();
  const auto append_listed = [&](bool (PropertyKey::*is_wanted)() const) {
    for (const PropertyEntry& entry : shape->properties()) {
      if ((entry.info.attributes & required) == required && (entry.key.*is_wanted)() &&
          !IsPrivate(entry.key)) {
        keys.push_back(entry.key.word());
      }
    }
  };
  const size_t first = keys.size();
  std::span<const Value> dense = object->elements->values();
  if (const auto* const array = Value(object).TryAs<JSArray>()) {
    dense = dense.first(std::min(dense.size(), array->length));
  }
  if (first == 0) keys.reserve(shape->properties().size());
  for (uint32_t i = 0; i < dense.size(); ++i) {
    if (!dense[i].IsHole()) keys.push_back(PropertyKey::Index(i).word());
  }
  if (shape->has_sparse_elements) {
    append_listed(&PropertyKey::IsIndex);
    std::sort(keys.begin() + static_cast<ptrdiff_t>(first), keys.end(),
              [](Value left, Value right) { return left.bits() < right.bits(); });
  }
  append_listed(&PropertyKey::IsAtom);
  if (with_symbols) append_listed(&PropertyKey::IsSymbol);
}

}  // namespace

Result<bool> OrdinaryGetOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                    PropertyDescriptor& found) {
  if (object->type == CellType::kError && OwnProperty(*object, key).IsErrorStack()) {
    TRY(PreparedErrorStack(vm, object.Cast<JSError>()));
  }
  const OwnProperty own(*object, key);
  if (!own.exists()) return false;
  found.SetData(own.Read(), own.attributes());
  if (own.Has(kAccessor)) {
    const AccessorPair* const pair = found.value->As<AccessorPair>();
    found.value = Value::Hole();
    found.writable.reset();
    found.getter = pair->getter;
    found.setter = pair->setter;
  }
  return true;
}

Result<bool> GetOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            PropertyDescriptor& found) {
  const auto get_own = MethodsFor(*object, key).get_own;
  return (get_own != nullptr ? get_own : OrdinaryGetOwnProperty)(vm, object, key, found);
}

Result<bool> HasOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  if (!IsExoticFor(*object, key)) return OwnProperty(*object, key).exists();
  PropertyDescriptor unused(vm);
  return GetOwnProperty(vm, object, key, unused);
}

Result<bool> OrdinaryDefineOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                       const PropertyDescriptor& descriptor, OnFailure on_failure) {
  if (object->type == CellType::kArray) {
    const Handle<JSArray> array = object.Cast<JSArray>();
    const PropertyKey length = Name<"length">(vm);
    if (key == length && !descriptor.value->IsHole()) {
      return DefineArrayLength(vm, array, key, descriptor, on_failure);
    }
    if (key.IsIndex() && key.index() >= array->length && !HasWritableLength(*array) &&
        array->shape()->extensible) {
      return Refuse(vm, on_failure, Refusal::kReadOnly, *array, length);
    }
  }
  PropertyDescriptor current(vm);
  const bool exists = TRY(GetOwnProperty(vm, object, key, current));
  const bool extensible = object->shape()->extensible || IsPrivate(key);
  if (!IsCompatibleDescriptor(extensible, descriptor, exists ? &current : nullptr)) {
    const Refusal refusal = exists ? Refusal::kRedefinition : Refusal::kNotExtensible;
    return Refuse(vm, on_failure, refusal, *object, key);
  }
  ApplyDescriptor(*object, key, descriptor, current);
  return true;
}

Result<bool> DefineOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                               const PropertyDescriptor& descriptor, OnFailure on_failure) {
  if (IsPrivate(key) && OwnProperty(*object, key).exists()) {
    return ThrowTypeError(vm, "Cannot initialize ", Describe(vm, key), " twice on the same object");
  }
  const auto define = MethodsFor(*object, key).define_own;
  return (define != nullptr ? define : OrdinaryDefineOwnProperty)(vm, object, key, descriptor,
                                                                  on_failure);
}

Result<bool> CreateDataProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                Handle<> value, OnFailure on_failure) {
  if ((object->flags & JSObject::kGuardedElements) == 0 && !OwnProperty(*object, key).exists()) {
    AddProperty(*object, key, *value, kDefaultAttributes, KeyOrigin::kNamed);
    return true;
  }
  const PropertyDescriptor descriptor(vm, *value, kDefaultAttributes);
  return DefineOwnProperty(vm, object, key, descriptor, on_failure);
}

Result<bool> OrdinaryDeleteProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                    OnFailure on_failure) {
  const OwnProperty own(*object, key);
  if (!own.Has(kConfigurable)) return Refuse(vm, on_failure, Refusal::kDeletion, *object, key);
  if (own.exists()) own.Remove();
  return true;
}

Result<bool> DeleteProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            OnFailure on_failure) {
  const auto remove = MethodsFor(*object, key).remove;
  return (remove != nullptr ? remove : OrdinaryDeleteProperty)(vm, object, key, on_failure);
}

Result<void> OrdinaryOwnPropertyKeys(Isolate&, Handle<JSObject> object, RootedVector& keys) {
  AppendStoredKeys(*object, kNoAttributes, /*with_symbols=*/true, keys);
  return {};
}

Result<void> ListIndexKeys(Isolate& vm, uint64_t count, RootedVector& keys) {
  // Most callers go on to make a string of each.
  constexpr uint64_t kBytesPerKey = 32;
  if (!vm.heap().CanAllocate(count * kBytesPerKey)) {
    return ThrowRangeError(vm, "Too many properties to enumerate");
  }
  for (uint32_t i = 0; i < count; ++i) keys.push_back(PropertyKey::Index(i).word());
  return {};
}

Result<void> OwnPropertyKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  const auto own_keys = MethodsOf(*object).own_keys;
  return (own_keys != nullptr ? own_keys : OrdinaryOwnPropertyKeys)(vm, object, keys);
}

Result<void> EnumerableOwnKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  if (object->type < CellType::kFirstExotic) {
    AppendStoredKeys(*object, kEnumerable, /*with_symbols=*/false, keys);
    return {};
  }
  RootedVector all(vm);
  TRY(OwnPropertyKeys(vm, object, all));
  for (const Value word : all) {
    if (word.IsSymbol()) continue;
    TRY(CheckInterrupts(vm));
    PropertyDescriptor own(vm);
    if (TRY(GetOwnProperty(vm, object, PropertyKey::FromWord(word), own)) && *own.enumerable) {
      keys.push_back(word);
    }
  }
  return {};
}

Result<Value> GetPrototypeOf(Isolate& vm, Handle<JSObject> object) {
  if (const auto get_prototype = MethodsOf(*object).get_prototype) return get_prototype(vm, object);
  return object->prototype() != nullptr ? object->prototype() : Value::Null();
}

Result<bool> SetPrototypeOf(Isolate& vm, Handle<JSObject> object, Handle<> prototype,
                            OnFailure on_failure) {
  if (const auto set_prototype = MethodsOf(*object).set_prototype) {
    return set_prototype(vm, object, prototype, on_failure);
  }
  JSObject* const parent = prototype->TryAs<JSObject>();
  if (parent == object->prototype()) return true;
  if (*object == *vm.intrinsic(Intrinsic::kObjectPrototype)) {
    return RefusePrototype(vm, on_failure, "Object.prototype cannot have its prototype set");
  }
  if (!object->shape()->extensible) {
    return RefusePrototype(vm, on_failure, Describe(vm, *object) + " is not extensible");
  }
  // Only a prototype can be among the new parent's ancestors.
  const JSObject* ancestor = parent;
  while (object->shape()->is_prototype && ancestor != nullptr && ancestor != *object &&
         ancestor->type != CellType::kProxy) {
    ancestor = ancestor->prototype();
  }
  if (ancestor == *object) return RefusePrototype(vm, on_failure, "Cyclic __proto__ value");
  ChangePrototype(*object, parent);
  return true;
}

Result<bool> IsExtensible(Isolate& vm, Handle<JSObject> object) {
  const auto is_extensible = MethodsOf(*object).is_extensible;
  return is_extensible != nullptr ? is_extensible(vm, object) : object->shape()->extensible;
}

Result<bool> PreventExtensions(Isolate& vm, Handle<JSObject> object, OnFailure on_failure) {
  if (const auto prevent = MethodsOf(*object).prevent_extensions) {
    return prevent(vm, object, on_failure);
  }
  EndExtensibility(*object);
  return true;
}

}  // namespace tickvm::js
