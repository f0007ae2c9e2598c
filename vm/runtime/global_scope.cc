#include "vm/runtime/global_scope.h"

#include "vm/caches/property_caches.h"
#include "vm/heap/allocation.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {

void GlobalScope::Declare(PropertyKey name, bool is_const) {
  auto* const value = static_cast<Field<Value>*>(AllocatePinnedData(vm_, sizeof(Field<Value>)));
  bindings_.emplace(name, Binding{value, is_const});
  vm_.caches().Invalidate(name);
}

const GlobalScope::Binding* GlobalScope::Find(PropertyKey name) const {
  const auto found = bindings_.find(name);
  return found == bindings_.end() ? nullptr : &found->second;
}

void GlobalScope::Trace(Tracer& tracer) {
  for (auto& [name, binding] : bindings_) {
    tracer.VisitPinned(name);
    tracer.Visit(*binding.value);
  }
}

Thrown ThrowUninitialized(Isolate& vm, Value name) {
  return ThrowReferenceError(vm, "Cannot access '", name.As<String>()->ToUtf8(),
                             "' before initialization");
}

Result<Value> LoadGlobalVariable(Isolate& vm, PropertyKey name, bool must_exist) {
  if (const GlobalScope::Binding* const binding = vm.extension<GlobalScope>().Find(name)) {
    if (binding->value->get().IsHole()) return ThrowUninitialized(vm, name.word());
    return binding->value->get();
  }
  if (TRY(HasProperty(vm, vm.global(), name))) return Get(vm, vm.global(), name);
  if (must_exist) return ThrowReferenceError(vm, Describe(vm, name), " is not defined");
  return Value::Undefined();
}

Result<void> StoreGlobalVariable(Isolate& vm, PropertyKey name, Handle<> value, bool strict) {
  if (const GlobalScope::Binding* const binding = vm.extension<GlobalScope>().Find(name)) {
    if (binding->value->get().IsHole()) return ThrowUninitialized(vm, name.word());
    if (binding->is_const) return ThrowTypeError(vm, "Assignment to constant variable.");
    *binding->value = *value;
    return {};
  }
  if (strict && !TRY(HasProperty(vm, vm.global(), name))) {
    return ThrowReferenceError(vm, Describe(vm, name), " is not defined");
  }
  TRY(Set(vm, vm.global(), name, value, strict ? OnFailure::kThrow : OnFailure::kReturnFalse));
  return {};
}

}  // namespace tickvm::js
