// The internal methods that follow the prototype chain: [[Get]], [[Set]] and [[HasProperty]].
// Each walks ordinary objects with raw pointers, and roots them only to leave that path.

#include "vm/heap/isolate.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/call.h"
#include "vm/runtime/error_stack.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/refusals.h"

namespace tickvm::js {
namespace {

JSObject* PrototypeOfPrimitive(Isolate& vm, Value primitive) {
  if (primitive.IsCell()) return primitive.AsCell()->shape()->prototype;
  return *vm.intrinsic(primitive.IsNumber() ? Intrinsic::kNumberPrototype
                                            : Intrinsic::kBooleanPrototype);
}

// The hole unless `target` is a string that has this property itself.
Value OwnPropertyOfString(Isolate& vm, Value target, PropertyKey key) {
  String* const string = target.TryAs<String>();
  if (string == nullptr) return Value::Hole();
  if (key == Name<"length">(vm)) return Value::Integer(string->length);
  if (!key.IsIndex() || key.index() >= string->length) return Value::Hole();
  return String::FromCodeUnit(vm, string->View()[key.index()]);
}

// Null where no prototype can have the key.
JSObject* NextHolder(Isolate& vm, const JSObject* holder, PropertyKey key) {
  return key.IsIndex() && !vm.prototypes_have_elements ? nullptr : holder->prototype();
}

Result<Value> CallGetter(Isolate& vm, Value getter, Handle<> receiver) {
  if (getter.IsUndefined()) return getter;
  const Root function(vm, getter);
  return Call(vm, function, *receiver);
}

[[gnu::always_inline]] inline Result<Value> ReadProperty(Isolate& vm, const OwnProperty& own,
                                                         Handle<> receiver) {
  if (!own.Has(kAccessor)) return own.Read();
  return CallGetter(vm, own.Read().As<AccessorPair>()->getter, receiver);
}

Result<Value> GetFromChain(Isolate& vm, JSObject* holder, PropertyKey key, Handle<> receiver) {
  for (; holder != nullptr; holder = NextHolder(vm, holder, key)) {
    if (IsExoticFor(holder, key)) {
      TRY(CheckStack(vm));
      const Root exotic(vm, holder);
      const auto get = MethodsOf(holder).get;
      return (get != nullptr ? get : OrdinaryGet)(vm, exotic, key, receiver);
    }
    const OwnProperty own(holder, key);
    if (own.IsErrorStack()) return PreparedErrorStack(vm, Root(vm, static_cast<JSError*>(holder)));
    if (own.exists()) return ReadProperty(vm, own, receiver);
  }
  return Value::Undefined();
}

// `verb` and `preposition` are such as "read" and "from".
Result<OwnProperty> FindPrivate(Isolate& vm, Value target, PropertyKey key, std::string_view verb,
                                std::string_view preposition) {
  if (JSObject* const object = target.TryAs<JSObject>()) {
    if (const OwnProperty own(object, key); own.exists()) return own;
  }
  return ThrowTypeError(vm, "Cannot ", verb, " private member ", Describe(vm, key), " ",
                        preposition, " an object whose class did not declare it");
}

Result<Value> GetPrivate(Isolate& vm, Handle<> target, PropertyKey key) {
  const OwnProperty own = TRY(FindPrivate(vm, *target, key, "read", "from"));
  if (own.Has(kAccessor) && own.Read().As<AccessorPair>()->getter->IsUndefined()) {
    return ThrowTypeError(vm, "'", Describe(vm, key), "' was defined without a getter");
  }
  return ReadProperty(vm, own, target);
}

// One [[Set]], on its way up the prototype chain.
struct Assignment {
  Result<bool> Fail(Refusal refusal) const {
    return Refuse(vm, on_failure, refusal, *receiver, key);
  }

  Result<bool> CallSetter(Value setter) const {
    if (setter.IsUndefined()) return Fail(Refusal::kNoSetter);
    const Root function(vm, setter);
    TRY(Call(vm, function, *receiver, {*value}));
    return true;
  }

  // The chain holds nothing that intercepts or forbids the assignment.
  Result<bool> DefineOnReceiver() const {
    if (!receiver->IsObject()) return Fail(Refusal::kPrimitiveReceiver);
    const Handle<JSObject> object = receiver.Cast<JSObject>();
    PropertyDescriptor existing(vm);
    if (!TRY(GetOwnProperty(vm, object, key, existing))) {
      return CreateDataProperty(vm, object, key, value, on_failure);
    }
    if (existing.IsAccessor()) return Fail(Refusal::kRedefinition);
    if (!*existing.writable) return Fail(Refusal::kReadOnly);
    PropertyDescriptor change(vm);
    change.value = *value;
    return DefineOwnProperty(vm, object, key, change, on_failure);
  }

  Result<bool> ApplyTo(const OwnProperty& own, const JSObject* holder) const {
    if (own.Has(kAccessor)) return CallSetter(own.Read().As<AccessorPair>()->setter);
    if (!own.Has(kWritable)) return Fail(Refusal::kReadOnly);
    if (*receiver != Value(holder)) return DefineOnReceiver();
    if (!own.IsArrayLength()) {
      own.Write(*value);
      return true;
    }
    const bool simple = value->IsInt32() && value->AsInt32() >= 0;
    if (simple && ResizeArray(receiver->As<JSArray>(), value->AsInt32())) return true;
    return DefineOnReceiver();
  }

  Result<bool> FollowChain(JSObject* const first) const {
    for (JSObject* holder = first; holder != nullptr; holder = NextHolder(vm, holder, key)) {
      if (IsExoticFor(holder, key)) {
        TRY(CheckStack(vm));
        const Root exotic(vm, holder);
        const auto set = MethodsOf(holder).set;
        return (set != nullptr ? set : OrdinarySet)(vm, exotic, key, value, receiver, on_failure);
      }
      if (const OwnProperty own(holder, key); own.exists()) return ApplyTo(own, holder);
    }
    const bool may_refuse =
        *receiver != Value(first) || !first->shape()->extensible ||
        (first->type == CellType::kArray && !HasWritableLength(static_cast<JSArray*>(first)));
    if (may_refuse) return DefineOnReceiver();
    // Going on sparsely, a runaway loop would take minutes to reach the heap's limit.
    if (first->elements->length == FixedArray::kMaxLength &&
        key == PropertyKey::Index(FixedArray::kMaxLength)) {
      return ThrowRangeError(vm, "Invalid array length");
    }
    AddProperty(first, key, *value, kDefaultAttributes, KeyOrigin::kComputed);
    return true;
  }

  Isolate& vm;
  PropertyKey key;
  Handle<> value;
  Handle<> receiver;
  OnFailure on_failure;
};

Result<bool> HasInChain(Isolate& vm, JSObject* holder, PropertyKey key) {
  for (; holder != nullptr; holder = NextHolder(vm, holder, key)) {
    if (IsExoticFor(holder, key)) {
      TRY(CheckStack(vm));
      const Root exotic(vm, holder);
      const auto has = MethodsOf(holder).has;
      return (has != nullptr ? has : OrdinaryHasProperty)(vm, exotic, key);
    }
    if (OwnProperty(holder, key).exists()) return true;
  }
  return false;
}

}  // namespace

Result<Value> Get(Isolate& vm, Handle<> target, PropertyKey key, Handle<> receiver) {
  if (target->IsNullish()) {
    return ThrowTypeError(vm, "Cannot read properties of ", Describe(vm, *target), " (reading '",
                          Describe(vm, key), "')");
  }
  if (IsPrivate(key)) return GetPrivate(vm, target, key);
  if (target->IsObject()) return GetFromChain(vm, target->As<JSObject>(), key, receiver);
  if (const Value own = OwnPropertyOfString(vm, *target, key); !own.IsHole()) return own;
  return GetFromChain(vm, PrototypeOfPrimitive(vm, *target), key, receiver);
}

Result<Value> OrdinaryGet(Isolate& vm, Handle<> object, PropertyKey key, Handle<> receiver) {
  PropertyDescriptor own(vm);
  if (!TRY(GetOwnProperty(vm, object.Cast<JSObject>(), key, own))) {
    return GetFromChain(vm, object->As<JSObject>()->prototype(), key, receiver);
  }
  return own.IsAccessor() ? CallGetter(vm, *own.getter, receiver) : *own.value;
}

Value PeekProperty(Isolate& vm, Cell* target, PropertyKey key) {
  JSObject* holder = Value(target).TryAs<JSObject>();
  if (holder == nullptr) {
    if (const Value own = OwnPropertyOfString(vm, target, key); !own.IsHole()) return own;
    holder = target->shape()->prototype;
  }
  for (; holder != nullptr; holder = NextHolder(vm, holder, key)) {
    if (IsExoticFor(holder, key)) return Value::Hole();
    if (const OwnProperty own(holder, key); own.exists()) return own.Read();
  }
  return Value::Undefined();
}

Result<bool> Set(Isolate& vm, Handle<> target, PropertyKey key, Handle<> value, Handle<> receiver,
                 OnFailure on_failure) {
  if (target->IsNullish()) {
    return ThrowTypeError(vm, "Cannot set properties of ", Describe(vm, *target), " (setting '",
                          Describe(vm, key), "')");
  }
  if (IsPrivate(key)) {
    const OwnProperty own = TRY(FindPrivate(vm, *target, key, "write", "to"));
    return Assignment{vm, key, value, target, OnFailure::kThrow}.ApplyTo(own,
                                                                         target->As<JSObject>());
  }
  const Assignment assignment{vm, key, value, receiver, on_failure};
  if (target->IsObject()) return assignment.FollowChain(target->As<JSObject>());
  if (!OwnPropertyOfString(vm, *target, key).IsHole()) return assignment.Fail(Refusal::kReadOnly);
  return assignment.FollowChain(PrototypeOfPrimitive(vm, *target));
}

Result<bool> OrdinarySet(Isolate& vm, Handle<> object, PropertyKey key, Handle<> value,
                         Handle<> receiver, OnFailure on_failure) {
  const Assignment assignment{vm, key, value, receiver, on_failure};
  PropertyDescriptor own(vm);
  if (!TRY(GetOwnProperty(vm, object.Cast<JSObject>(), key, own))) {
    return assignment.FollowChain(object->As<JSObject>()->prototype());
  }
  if (own.IsAccessor()) return assignment.CallSetter(*own.setter);
  return *own.writable ? assignment.DefineOnReceiver() : assignment.Fail(Refusal::kReadOnly);
}

Result<bool> HasProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  return IsPrivate(key) ? OwnProperty(*object, key).exists() : HasInChain(vm, *object, key);
}

Result<bool> OrdinaryHasProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  if (TRY(HasOwnProperty(vm, object, key))) return true;
  return HasInChain(vm, object->prototype(), key);
}

}  // namespace tickvm::js
