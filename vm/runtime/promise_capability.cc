#include "vm/runtime/promise_capability.h"

#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/species.h"

namespace tickvm::js {
namespace {

bool IsPromiseConstructor(Isolate& vm, Value value) {
  return value == Value(*vm.intrinsic(Intrinsic::kPromiseConstructor));
}

// The two functions share an array that holds the promise until either is called.
template <bool rejects>
Result<Value> SettleOnce(Isolate& vm, Arguments args) {
  Field<Value>& pending = args.callee()->context->As<FixedArray>()->at(0);
  const Root promise(vm, pending->TryAs<JSPromise>());
  if (*promise == nullptr) return Value::Undefined();
  pending = Value::Undefined();
  TRY(SettleCapability(vm, promise, args[0], rejects));
  return Value::Undefined();
}

Result<Value> RecordCapabilityFunctions(Isolate& vm, Arguments args) {
  FixedArray* const capability = args.callee()->context->As<FixedArray>();
  if (!capability->get(kCapabilityResolve).IsUndefined() ||
      !capability->get(kCapabilityReject).IsUndefined()) {
    return ThrowTypeError(vm, "Promise executor has already been invoked");
  }
  capability->at(kCapabilityResolve) = *args[0];
  capability->at(kCapabilityReject) = *args[1];
  return Value::Undefined();
}

}  // namespace

FixedArray* NewResolvingFunctions(Isolate& vm, JSPromise* promise) {
  const Value pending[] = {promise};
  FixedArray* const shared = FixedArray::New(vm, pending);
  const Value entries[] = {promise,
                           NewNativeClosure(vm, SettleOnce<false>, 1, shared, "Promise resolve"),
                           NewNativeClosure(vm, SettleOnce<true>, 1, shared, "Promise reject")};
  return FixedArray::New(vm, entries);
}

Result<FixedArray*> NewCapabilityWithFunctions(Isolate& vm, Handle<> constructor) {
  if (IsPromiseConstructor(vm, *constructor)) return NewResolvingFunctions(vm, JSPromise::New(vm));
  const Value unset[kCapabilityReject + 1];
  const Root capability(vm, FixedArray::New(vm, unset));
  const Value executor =
      NewNativeClosure(vm, RecordCapabilityFunctions, 2, *capability, "Promise executor");
  const Value promise = TRY(Construct(vm, constructor, {executor}));
  if (!IsCallable(capability->get(kCapabilityResolve)) ||
      !IsCallable(capability->get(kCapabilityReject))) {
    return ThrowTypeError(vm, "Promise resolve or reject function is not callable");
  }
  capability->at(kCapabilityPromise) = promise;
  return *capability;
}

Result<Value> NewCapability(Isolate& vm, Handle<> constructor) {
  if (IsPromiseConstructor(vm, *constructor)) return JSPromise::New(vm);
  return NewCapabilityWithFunctions(vm, constructor);
}

Value PromiseOfCapability(Value capability) {
  return capability.IsObject() ? capability : capability.As<FixedArray>()->get(kCapabilityPromise);
}

Result<Value> SettleCapability(Isolate& vm, Handle<> capability, Handle<> value, bool rejected) {
  if (const FixedArray* const functions = capability->TryAs<FixedArray>()) {
    const Root function(vm, functions->get(rejected ? kCapabilityReject : kCapabilityResolve));
    return Call(vm, function, Value::Undefined(), {*value});
  }
  if (rejected) {
    RejectPromise(vm, capability->As<JSPromise>(), *value);
  } else {
    TRY(ResolvePromise(vm, capability.Cast<JSPromise>(), value));
  }
  return Value::Undefined();
}

Result<void> RejectWithException(Isolate& vm, Handle<> capability) {
  const Root exception(vm, TRY(vm.Catch()));
  TRY(SettleCapability(vm, capability, exception, /*rejected=*/true));
  return {};
}

Result<Value> ToPromiseOfClass(Isolate& vm, Handle<> constructor, Handle<> value) {
  if (value->Is<JSPromise>()) {
    const Value own_class = TRY(Get(vm, value, Name<"constructor">(vm)));
    if (own_class == *constructor) return *value;
  }
  const Root capability(vm, TRY(NewCapability(vm, constructor)));
  TRY(SettleCapability(vm, capability, value, /*rejected=*/false));
  return PromiseOfCapability(*capability);
}

Result<JSPromise*> ToPromise(Isolate& vm, Handle<> value) {
  return TRY(ToPromiseOfClass(vm, vm.intrinsic(Intrinsic::kPromiseConstructor), value))
      .As<JSPromise>();
}

bool IsUnobservedThen(Isolate& vm, Value value, Value then) {
  return then == Value(*vm.intrinsic(Intrinsic::kPromiseThen)) && value.Is<JSPromise>() &&
         HasDefaultSpecies(vm, value.As<JSPromise>(), Intrinsic::kPromiseConstructor);
}

}  // namespace tickvm::js
