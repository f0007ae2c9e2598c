// Proxy: each internal method calls its trap, then checks that the answer could be the target's.

#include "vm/objects/proxy.h"

#include <absl/container/flat_hash_set.h>

#include <initializer_list>
#include <span>
#include <string_view>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

// One use of a trap. It keeps the target, as the trap itself may revoke the proxy.
class ProxyTrap {
 public:
  ProxyTrap(Isolate& vm, Handle<> proxy, PropertyKey name)
      : vm_(vm),
        name_(name),
        target_(vm, proxy->As<JSProxy>()->target),
        handler_(vm, proxy->As<JSProxy>()->handler),
        function_(vm) {}

  // Whether the handler has the trap.
  Result<bool> Find() {
    // Proxies nest to any depth.
    TRY(CheckStack(vm_));
    if (*handler_ == nullptr) {
      return ThrowTypeError(vm_, "Cannot perform '", Describe(vm_, name_),
                            "' on a proxy that has been revoked");
    }
    const Value own = PeekProperty(vm_, *handler_, name_);
    if (own.IsUndefined()) return false;
    ran_script_ = !IsCallable(own);
    function_ = ran_script_ ? TRY(GetMethod(vm_, handler_, name_)) : own;
    return !function_->IsUndefined();
  }
  // Whether assigning to the proxy is the same as assigning to its target, given no `set` trap.
  bool PassesAssignmentOn(PropertyKey key) const {
    // A setter would be given the proxy, and looking for the trap may have revoked it.
    const Value current = PeekProperty(vm_, *target_, key);
    return !current.IsHole() && !current.Is<AccessorPair>() && !ran_script_ &&
           PeekProperty(vm_, *handler_, Name<"getOwnPropertyDescriptor">(vm_)).IsUndefined() &&
           PeekProperty(vm_, *handler_, Name<"defineProperty">(vm_)).IsUndefined();
  }

  // Passes the target first.
  template <typename... Values>
  Result<Value> Run(Values... arguments) {
    return Call(vm_, function_, *handler_, {*target_, Value(arguments)...});
  }
  template <typename... Values>
  Result<bool> Ask(Values... arguments) {
    return ToBoolean(TRY(Run(arguments...)));
  }

  // The TypeError for an answer that breaks an invariant.
  template <typename... Parts>
  Thrown Violation(const Parts&... parts) const {
    return ThrowTypeError(vm_, "'", Describe(vm_, name_), "' on proxy: ", parts...);
  }
  Thrown Contradiction(PropertyKey key, std::string_view fact) const {
    return Violation("trap result for property '", Describe(vm_, key), "' contradicts ", fact);
  }
  Result<bool> Refusal(OnFailure on_failure, PropertyKey key = {}) const {
    if (on_failure == OnFailure::kReturnFalse) return false;
    if (key.IsEmpty()) return Violation("trap returned falsish");
    return Violation("trap returned falsish for property '", Describe(vm_, key), "'");
  }

  // After the trap has said that `key` is absent or gone.
  Result<void> RequireRemovable(PropertyKey key) {
    PropertyDescriptor own(vm_);
    if (!TRY(GetOwnProperty(vm_, target_, key, own))) return {};
    if (!*own.configurable) return Contradiction(key, "the target's non-configurable property");
    if (!TRY(IsExtensible(vm_, target_))) return Contradiction(key, "the non-extensible target");
    return {};
  }

  // After the trap has said that `key` is as `claimed`.
  Result<void> RequireCompatible(PropertyKey key, const PropertyDescriptor& claimed,
                                 const PropertyDescriptor* own, bool extensible) const {
    if (!IsCompatibleDescriptor(extensible, claimed, own)) {
      return Contradiction(key, own != nullptr ? "the target's" : "the non-extensible target");
    }
    if (claimed.configurable == false && (own == nullptr || *own->configurable)) {
      return Contradiction(key, "the target, where it is configurable or absent");
    }
    if (claimed.writable == false && own != nullptr && own->writable == true &&
        !*own->configurable) {
      return Contradiction(key, "the target, where it is writable");
    }
    return {};
  }

  // After the trap has read `value`, or accepted it, through this half of any accessor.
  Result<void> RequirePossibleValue(PropertyKey key, Handle<> value, bool is_write) {
    if (!IsExoticFor(*target_, key) && OwnProperty(*target_, key).Has(kConfigurable)) return {};
    PropertyDescriptor own(vm_);
    if (!TRY(GetOwnProperty(vm_, target_, key, own)) || *own.configurable) return {};
    const bool possible = !own.IsAccessor() ? *own.writable || SameValue(*value, *own.value)
                          : is_write        ? !own.setter->IsUndefined()
                                            : !own.getter->IsUndefined() || value->IsUndefined();
    if (!possible) return Contradiction(key, "the target's non-configurable property");
    return {};
  }

  // After the trap has said that this is the prototype.
  Result<void> RequirePossiblePrototype(Handle<> prototype) {
    if (TRY(IsExtensible(vm_, target_))) return {};
    const Value actual = TRY(GetPrototypeOf(vm_, target_));
    if (actual != *prototype) return Violation("the non-extensible target has another prototype");
    return {};
  }

  Handle<JSObject> target() const { return target_; }

 private:
  Isolate& vm_;
  PropertyKey name_;
  Root<JSObject> target_;
  Root<JSObject> handler_;
  Root<> function_;
  // Whether Find() may have.
  bool ran_script_ = false;
};

Result<Value> ProxyGetPrototype(Isolate& vm, Handle<JSObject> proxy) {
  ProxyTrap trap(vm, proxy, Name<"getPrototypeOf">(vm));
  if (!TRY(trap.Find())) return GetPrototypeOf(vm, trap.target());
  const Root prototype(vm, TRY(trap.Run()));
  if (!prototype->IsObject() && !prototype->IsNull()) {
    return trap.Violation("trap returned neither object nor null");
  }
  TRY(trap.RequirePossiblePrototype(prototype));
  return *prototype;
}

Result<bool> ProxySetPrototype(Isolate& vm, Handle<JSObject> proxy, Handle<> prototype,
                               OnFailure on_failure) {
  ProxyTrap trap(vm, proxy, Name<"setPrototypeOf">(vm));
  if (!TRY(trap.Find())) return SetPrototypeOf(vm, trap.target(), prototype, on_failure);
  if (!TRY(trap.Ask(*prototype))) return trap.Refusal(on_failure);
  TRY(trap.RequirePossiblePrototype(prototype));
  return true;
}

Result<bool> ProxyIsExtensible(Isolate& vm, Handle<JSObject> proxy) {
  ProxyTrap trap(vm, proxy, Name<"isExtensible">(vm));
  if (!TRY(trap.Find())) return IsExtensible(vm, trap.target());
  const bool answer = TRY(trap.Ask());
  if (answer != TRY(IsExtensible(vm, trap.target()))) {
    return trap.Violation("trap result does not reflect extensibility of proxy target");
  }
  return answer;
}

Result<bool> ProxyPreventExtensions(Isolate& vm, Handle<JSObject> proxy, OnFailure on_failure) {
  ProxyTrap trap(vm, proxy, Name<"preventExtensions">(vm));
  if (!TRY(trap.Find())) return PreventExtensions(vm, trap.target(), on_failure);
  if (!TRY(trap.Ask())) return trap.Refusal(on_failure);
  if (TRY(IsExtensible(vm, trap.target()))) {
    return trap.Violation("trap returned truish but the proxy target is extensible");
  }
  return true;
}

void CompleteDescriptor(PropertyDescriptor& descriptor) {
  const auto complete = [](Root<>& field) {
    if (field->IsHole()) field = Value::Undefined();
  };
  if (descriptor.IsAccessor()) {
    complete(descriptor.getter);
    complete(descriptor.setter);
  } else {
    complete(descriptor.value);
    descriptor.writable = descriptor.writable.value_or(false);
  }
  descriptor.enumerable = descriptor.enumerable.value_or(false);
  descriptor.configurable = descriptor.configurable.value_or(false);
}

Result<bool> ProxyGetOwnProperty(Isolate& vm, Handle<JSObject> proxy, PropertyKey key,
                                 PropertyDescriptor& found) {
  ProxyTrap trap(vm, proxy, Name<"getOwnPropertyDescriptor">(vm));
  if (!TRY(trap.Find())) return GetOwnProperty(vm, trap.target(), key, found);
  const Root answer(vm, TRY(trap.Run(KeyToValue(vm, key))));
  if (answer->IsUndefined()) {
    TRY(trap.RequireRemovable(key));
    return false;
  }
  if (!answer->IsObject()) return trap.Violation("trap returned neither object nor undefined");
  PropertyDescriptor own(vm);
  const bool exists = TRY(GetOwnProperty(vm, trap.target(), key, own));
  const bool extensible = TRY(IsExtensible(vm, trap.target()));
  // The caller may be using `found` for the second time.
  found.value = Value::Hole();
  found.getter = Value::Hole();
  found.setter = Value::Hole();
  found.writable = found.enumerable = found.configurable = std::nullopt;
  TRY(ToPropertyDescriptor(vm, answer, found));
  CompleteDescriptor(found);
  TRY(trap.RequireCompatible(key, found, exists ? &own : nullptr, extensible));
  return true;
}

Result<bool> ProxyDefineOwnProperty(Isolate& vm, Handle<JSObject> proxy, PropertyKey key,
                                    const PropertyDescriptor& descriptor, OnFailure on_failure) {
  ProxyTrap trap(vm, proxy, Name<"defineProperty">(vm));
  if (!TRY(trap.Find())) return DefineOwnProperty(vm, trap.target(), key, descriptor, on_failure);
  if (!TRY(trap.Ask(KeyToValue(vm, key), FromPropertyDescriptor(vm, descriptor)))) {
    return trap.Refusal(on_failure, key);
  }
  PropertyDescriptor own(vm);
  const bool exists = TRY(GetOwnProperty(vm, trap.target(), key, own));
  const bool extensible = TRY(IsExtensible(vm, trap.target()));
  TRY(trap.RequireCompatible(key, descriptor, exists ? &own : nullptr, extensible));
  return true;
}

Result<bool> ProxyHasProperty(Isolate& vm, Handle<JSObject> proxy, PropertyKey key) {
  ProxyTrap trap(vm, proxy, Name<"has">(vm));
  if (!TRY(trap.Find())) return HasProperty(vm, trap.target(), key);
  if (TRY(trap.Ask(KeyToValue(vm, key)))) return true;
  TRY(trap.RequireRemovable(key));
  return false;
}

Result<Value> ProxyGet(Isolate& vm, Handle<> proxy, PropertyKey key, Handle<> receiver) {
  ProxyTrap trap(vm, proxy, Name<"get">(vm));
  if (!TRY(trap.Find())) return Get(vm, trap.target(), key, receiver);
  const Root value(vm, TRY(trap.Run(KeyToValue(vm, key), *receiver)));
  TRY(trap.RequirePossibleValue(key, value, false));
  return *value;
}

Result<bool> ProxySet(Isolate& vm, Handle<> proxy, PropertyKey key, Handle<> value,
                      Handle<> receiver, OnFailure on_failure) {
  ProxyTrap trap(vm, proxy, Name<"set">(vm));
  if (!TRY(trap.Find())) {
    const bool is_direct = *receiver == *proxy && trap.PassesAssignmentOn(key);
    return Set(vm, trap.target(), key, value, is_direct ? Handle<>(trap.target()) : receiver,
               on_failure);
  }
  if (!TRY(trap.Ask(KeyToValue(vm, key), *value, *receiver))) return trap.Refusal(on_failure, key);
  TRY(trap.RequirePossibleValue(key, value, true));
  return true;
}

Result<bool> ProxyDeleteProperty(Isolate& vm, Handle<JSObject> proxy, PropertyKey key,
                                 OnFailure on_failure) {
  ProxyTrap trap(vm, proxy, Name<"deleteProperty">(vm));
  if (!TRY(trap.Find())) return DeleteProperty(vm, trap.target(), key, on_failure);
  if (!TRY(trap.Ask(KeyToValue(vm, key)))) return trap.Refusal(on_failure, key);
  TRY(trap.RequireRemovable(key));
  return true;
}

// The list must hold each non-configurable key, and exactly the keys of a non-extensible target.
Result<void> RequirePossibleKeys(Isolate& vm, const ProxyTrap& trap,
                                 const absl::flat_hash_set<PropertyKey>& listed) {
  const bool extensible = TRY(IsExtensible(vm, trap.target()));
  RootedVector actual(vm);
  TRY(OwnPropertyKeys(vm, trap.target(), actual));
  PropertyKey omitted;
  for (const Value word : actual) {
    const PropertyKey key = PropertyKey::FromWord(word);
    PropertyDescriptor own(vm);
    const bool fixed = TRY(GetOwnProperty(vm, trap.target(), key, own)) && !*own.configurable;
    if ((fixed || !extensible) && !listed.contains(key)) omitted = key;
  }
  if (!omitted.IsEmpty()) {
    return trap.Violation("trap result did not include '", Describe(vm, omitted), "'");
  }
  if (!extensible && listed.size() != actual.size()) {
    return trap.Violation("trap returned extra keys but proxy target is non-extensible");
  }
  return {};
}

Result<void> ProxyOwnKeys(Isolate& vm, Handle<JSObject> proxy, RootedVector& keys) {
  ProxyTrap trap(vm, proxy, Name<"ownKeys">(vm));
  if (!TRY(trap.Find())) return OwnPropertyKeys(vm, trap.target(), keys);
  const Root answer(vm, TRY(trap.Run()));
  RootedVector names(vm);
  TRY(CreateListFromArrayLike(vm, answer, names));
  absl::flat_hash_set<PropertyKey> listed;
  for (const Value name : names) {
    if (!name.IsString() && !name.IsSymbol()) {
      return trap.Violation(Describe(vm, name), " is not a valid property name");
    }
    const PropertyKey key =
        name.IsString() ? KeyFromString(vm, name.As<String>()) : PropertyKey::FromWord(name);
    if (!listed.insert(key).second) {
      return trap.Violation("trap returned duplicate entries: '", Describe(vm, key), "'");
    }
    keys.push_back(key.word());
  }
  return RequirePossibleKeys(vm, trap, listed);
}

Result<JSProxy*> NewProxy(Isolate& vm, Arguments args) {
  if (!args[0]->IsObject() || !args[1]->IsObject()) {
    return ThrowTypeError(vm, "Cannot create proxy with a non-object as target or handler");
  }
  auto* const proxy = NewObject<JSProxy>(vm, nullptr);
  proxy->target = args[0]->As<JSObject>();
  proxy->handler = args[1]->As<JSObject>();
  proxy->flags |= proxy->target->flags & (JSObject::kCallable | JSObject::kConstructor);
  return proxy;
}

Result<Value> ProxyConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  return NewProxy(vm, args);
}

Result<Value> RevokeProxy(Isolate&, Arguments args) {
  auto* const proxy = args.callee()->context->As<JSProxy>();
  proxy->target = nullptr;
  proxy->handler = nullptr;
  return Value::Undefined();
}

Result<Value> ProxyRevocable(Isolate& vm, Arguments args) {
  JSProxy* const proxy = TRY(NewProxy(vm, args));
  JSObject* const result = JSObject::NewPlain(vm);
  result->Put(Name<"proxy">(vm), proxy);
  result->Put(Name<"revoke">(vm), NewNativeClosure(vm, RevokeProxy, 0, proxy, "Proxy revoke"));
  return result;
}

}  // namespace

const ExoticMethods kProxyMethods{.get_own = ProxyGetOwnProperty,
                                  .define_own = ProxyDefineOwnProperty,
                                  .get = ProxyGet,
                                  .set = ProxySet,
                                  .has = ProxyHasProperty,
                                  .remove = ProxyDeleteProperty,
                                  .own_keys = ProxyOwnKeys,
                                  .get_prototype = ProxyGetPrototype,
                                  .set_prototype = ProxySetPrototype,
                                  .is_extensible = ProxyIsExtensible,
                                  .prevent_extensions = ProxyPreventExtensions};

Result<Value> CallProxy(Isolate& vm, Handle<JSObject> proxy, Handle<> receiver, HandleSpan args) {
  ProxyTrap trap(vm, proxy, Name<"apply">(vm));
  if (!TRY(trap.Find())) return Call(vm, trap.target(), *receiver, args.values());
  return trap.Run(*receiver, JSArray::New(vm, args.values()));
}

Result<Value> ConstructProxy(Isolate& vm, Handle<JSObject> proxy, HandleSpan args,
                             Handle<> new_target) {
  ProxyTrap trap(vm, proxy, Name<"construct">(vm));
  if (!TRY(trap.Find())) return Construct(vm, trap.target(), args.values(), new_target);
  const Value result = TRY(trap.Run(JSArray::New(vm, args.values()), *new_target));
  if (!result.IsObject()) return trap.Violation("trap returned a non-object");
  return result;
}

void InstallProxy(Isolate& vm) {
  // The one constructor with no `prototype`.
  JSFunction* const constructor =
      Installer(vm, Intrinsic::kGlobalObject, "").Method("Proxy", 2, ProxyConstructor);
  constructor->flags |= JSObject::kConstructor;
  Installer(vm, constructor, "Proxy").Method("revocable", 2, ProxyRevocable);
}

}  // namespace tickvm::js
