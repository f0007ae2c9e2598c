// Promise and its prototype. The functions that combine promises are in promise_combinators.cc.

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

constexpr std::string_view kFinallyName = "Promise.prototype.finally";

Result<Value> PromiseConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  if (!IsCallable(*args[0])) {
    return ThrowTypeError(vm, "Promise resolver ", Describe(vm, *args[0]), " is not a function");
  }
  JSObject* const prototype =
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kPromisePrototype));
  const Root capability(vm, NewResolvingFunctions(vm, NewObject<JSPromise>(vm, prototype)));
  const Result<Value> outcome =
      Call(vm, args[0], Value::Undefined(),
           {capability->get(kCapabilityResolve), capability->get(kCapabilityReject)});
  if (!outcome.ok()) TRY(RejectWithException(vm, capability));
  return PromiseOfCapability(*capability);
}

Result<Value> PromiseResolveMethod(Isolate& vm, Arguments args) {
  if (!args.receiver()->IsObject()) return ThrowIncompatibleReceiver(vm, args);
  return ToPromiseOfClass(vm, args.receiver(), args[0]);
}

Result<Value> PromiseRejectMethod(Isolate& vm, Arguments args) {
  const Root capability(vm, TRY(NewCapability(vm, args.receiver())));
  TRY(SettleCapability(vm, capability, args[0], /*rejected=*/true));
  return PromiseOfCapability(*capability);
}

Result<Value> PromiseTry(Isolate& vm, Arguments args) {
  if (!args.receiver()->IsObject()) return ThrowIncompatibleReceiver(vm, args);
  const Root capability(vm, TRY(NewCapability(vm, args.receiver())));
  const Result<Value> outcome = Call(vm, args[0], Value::Undefined(), args.From(1).values());
  const Root value(vm, outcome.ok() ? outcome.value() : TRY(vm.Catch()));
  TRY(SettleCapability(vm, capability, value, /*rejected=*/!outcome.ok()));
  return PromiseOfCapability(*capability);
}

Result<Value> PromiseWithResolvers(Isolate& vm, Arguments args) {
  const FixedArray* const capability = TRY(NewCapabilityWithFunctions(vm, args.receiver()));
  JSObject* const result = JSObject::NewPlain(vm);
  result->Put(Name<"promise">(vm), capability->get(kCapabilityPromise));
  result->Put(Name<"resolve">(vm), capability->get(kCapabilityResolve));
  result->Put(Name<"reject">(vm), capability->get(kCapabilityReject));
  return result;
}

Result<Value> PromiseSpecies(Isolate& vm, Handle<JSObject> promise) {
  constexpr Intrinsic kDefault = Intrinsic::kPromiseConstructor;
  if (HasDefaultSpecies(vm, *promise, kDefault)) return *vm.intrinsic(kDefault);
  return SpeciesConstructor(vm, promise, kDefault);
}

Result<Value> PromiseThen(Isolate& vm, Arguments args) {
  const Handle<JSPromise> promise = TRY(ReceiverAs<JSPromise>(vm, args));
  const Root constructor(vm, TRY(PromiseSpecies(vm, promise)));
  const Value capability = TRY(NewCapability(vm, constructor));
  PerformPromiseThen(vm, *promise, *args[0], *args[1], capability.AsCell());
  return PromiseOfCapability(capability);
}

Result<Value> InvokeThen(Isolate& vm, Handle<> promise, Handle<> on_fulfilled,
                         Handle<> on_rejected) {
  const Root then(vm, TRY(Get(vm, promise, Name<"then">(vm))));
  return Call(vm, then, *promise, {*on_fulfilled, *on_rejected});
}

Result<Value> PromiseCatch(Isolate& vm, Arguments args) {
  return InvokeThen(vm, args.receiver(), kUndefined, args[0]);
}

template <bool rejected>
Result<Value> RepeatOutcome(Isolate& vm, Arguments args) {
  if (rejected) return vm.Throw(args.callee()->context);
  return *args.callee()->context;
}

// Its context holds the script's callback and the promise's class.
template <bool rejected>
Result<Value> RunFinallyCallback(Isolate& vm, Arguments args) {
  const FixedArray* const context = args.callee()->context->As<FixedArray>();
  const Root callback(vm, context->get(0));
  const Root constructor(vm, context->get(1));
  const Root result(vm, TRY(Call(vm, callback, Value::Undefined())));
  const Root promise(vm, TRY(ToPromiseOfClass(vm, constructor, result)));
  const Root then(vm, TRY(Get(vm, promise, Name<"then">(vm))));
  return Call(vm, then, *promise,
              {NewNativeClosure(vm, RepeatOutcome<rejected>, 0, *args[0], kFinallyName)});
}

Result<Value> PromiseFinally(Isolate& vm, Arguments args) {
  const Handle<JSObject> promise = TRY(ReceiverAs<JSObject>(vm, args));
  const Value constructor = TRY(PromiseSpecies(vm, promise));
  if (!IsCallable(*args[0])) return InvokeThen(vm, promise, args[0], args[0]);
  const Value entries[] = {*args[0], constructor};
  FixedArray* const context = FixedArray::New(vm, entries);
  const Root on_fulfilled(
      vm, NewNativeClosure(vm, RunFinallyCallback<false>, 1, context, kFinallyName));
  const Root on_rejected(vm,
                         NewNativeClosure(vm, RunFinallyCallback<true>, 1, context, kFinallyName));
  return InvokeThen(vm, promise, on_fulfilled, on_rejected);
}

}  // namespace

void InstallPromise(Isolate& vm) {
  Installer constructor =
      InstallConstructor(vm, "Promise", 1, PromiseConstructor, Intrinsic::kPromisePrototype);
  vm.SetIntrinsic(Intrinsic::kPromiseConstructor, constructor.target());
  constructor.Method("resolve", 1, PromiseResolveMethod);
  constructor.Method("reject", 1, PromiseRejectMethod);
  constructor.Method("try", 1, PromiseTry);
  constructor.Method("withResolvers", 0, PromiseWithResolvers);
  constructor.Species();

  Installer prototype(vm, Intrinsic::kPromisePrototype, "Promise.prototype");
  vm.SetIntrinsic(Intrinsic::kPromiseThen, prototype.Method("then", 2, PromiseThen));
  prototype.Method("catch", 1, PromiseCatch);
  prototype.Method("finally", 1, PromiseFinally);
  prototype.ToStringTag("Promise");
}

}  // namespace tickvm::js
