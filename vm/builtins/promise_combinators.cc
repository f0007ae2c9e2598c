// Promise.all, allSettled, any and race, which differ only in the outcomes that they collect.

#include "vm/builtins/array_elements.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

enum class Combinator : uint8_t { kAll, kAllSettled, kAny, kRace };

// An outcome that is not collected settles the combined promise at once.
constexpr bool Collects(Combinator kind, bool rejected) {
  return kind == Combinator::kAllSettled ||
         kind == (rejected ? Combinator::kAny : Combinator::kAll);
}

struct Combination : FixedArray {
  Field<FixedArray> capability;
  Field<JSArray> outcomes;
  // The iteration counts as one.
  uint64_t remaining;
};

struct CombinedElement : FixedArray {
  // For FindWaiter().
  Field<Value> combined_promise;
  Field<Combination> combination;
  uint64_t index;
  uint64_t done;
};

JSObject* NewAggregateError(Isolate& vm, JSArray* errors) {
  JSObject* const error = NewError(vm, ErrorType::kAggregateError, "All promises were rejected");
  error->Put(Name<"errors">(vm), errors, kMethodAttributes);
  return error;
}

JSObject* NewSettlementRecord(Isolate& vm, Value value, bool rejected) {
  JSObject* const record = JSObject::NewPlain(vm);
  record->Put(Name<"status">(vm), rejected ? Atom<"rejected">(vm) : Atom<"fulfilled">(vm));
  record->Put(rejected ? Name<"reason">(vm) : Name<"value">(vm), value);
  return record;
}

Result<Value> FinishCombination(Isolate& vm, Combinator kind, const Combination* combination) {
  const Root capability(vm, *combination->capability);
  const bool rejected = kind == Combinator::kAny;
  const Root<JSObject> result(
      vm, rejected ? NewAggregateError(vm, combination->outcomes) : *combination->outcomes);
  return SettleCapability(vm, capability, result, rejected);
}

Result<Value> SettleElement(Isolate& vm, Combinator kind, Value data, Handle<> value,
                            bool rejected) {
  auto* const element = data.As<CombinedElement>();
  Combination* const combination = element->combination;
  if (!Collects(kind, rejected)) {
    const Root capability(vm, *combination->capability);
    return SettleCapability(vm, capability, value, rejected);
  }
  if (element->done) return Value::Undefined();
  element->done = true;
  combination->outcomes->Put(
      PropertyKey::Index(element->index),
      kind == Combinator::kAllSettled ? NewSettlementRecord(vm, *value, rejected) : *value);
  if (--combination->remaining != 0) return Value::Undefined();
  return FinishCombination(vm, kind, combination);
}

template <Combinator kind>
Result<void> ContinueElement(Isolate& vm, Handle<> element, Handle<> value, bool rejected) {
  TRY(SettleElement(vm, kind, *element, value, rejected));
  return {};
}

template <Combinator kind, bool rejected>
Result<Value> CallElementHandler(Isolate& vm, Arguments args) {
  return SettleElement(vm, kind, args.callee()->context, args[0], rejected);
}

template <Combinator kind, bool rejected>
Value ElementHandler(Isolate& vm, CombinedElement* element) {
  if (!Collects(kind, rejected)) {
    return element->combination->capability->get(rejected ? kCapabilityReject : kCapabilityResolve);
  }
  return NewNativeClosure(vm, CallElementHandler<kind, rejected>, 1, element, "Promise element");
}

template <Combinator kind>
Result<void> AddToCombination(Isolate& vm, Handle<> constructor, Handle<Combination> combination,
                              Handle<> promise) {
  const Root then(vm, TRY(Get(vm, promise, Name<"then">(vm))));
  auto* const element = NewRecord<CombinedElement>(vm);
  element->combined_promise = PromiseOfCapability(*combination->capability);
  element->combination = *combination;
  element->index = combination->outcomes->length;
  combination->outcomes->Append(Value::Undefined());
  ++combination->remaining;
  if (*constructor == Value(*vm.intrinsic(Intrinsic::kPromiseConstructor)) &&
      IsUnobservedThen(vm, *promise, *then)) {
    WhenSettled(vm, promise->As<JSPromise>(), ContinueElement<kind>, element);
  } else {
    TRY(Call(vm, then, *promise,
             {ElementHandler<kind, false>(vm, element), ElementHandler<kind, true>(vm, element)}));
  }
  return {};
}

template <Combinator kind>
Result<void> CombineIterated(Isolate& vm, Handle<> constructor, Handle<FixedArray> capability,
                             Handle<> iterable) {
  const Root resolve(vm, TRY(Get(vm, constructor, Name<"resolve">(vm))));
  if (!IsCallable(*resolve)) return ThrowTypeError(vm, "Promise resolve is not a function");
  const Root combination(vm, NewRecord<Combination>(vm));
  combination->capability = *capability;
  combination->outcomes = JSArray::New(vm);
  combination->remaining = 1;
  TRY(ForEachIterated(vm, iterable, [&](Handle<> item) -> Result<void> {
    const Root promise(vm, TRY(Call(vm, resolve, *constructor, {*item})));
    return AddToCombination<kind>(vm, constructor, combination, promise);
  }));
  if (--combination->remaining != 0 || kind == Combinator::kRace) return {};
  if (kind == Combinator::kAny) return vm.Throw(NewAggregateError(vm, combination->outcomes));
  TRY(FinishCombination(vm, kind, *combination));
  return {};
}

template <Combinator kind>
Result<Value> CombinePromises(Isolate& vm, Arguments args) {
  const Root capability(vm, TRY(NewCapabilityWithFunctions(vm, args.receiver())));
  if (!CombineIterated<kind>(vm, args.receiver(), capability, args[0]).ok()) {
    TRY(RejectWithException(vm, capability));
  }
  return PromiseOfCapability(*capability);
}

}  // namespace

void InstallPromiseCombinators(Isolate& vm) {
  Installer constructor(vm, Intrinsic::kPromiseConstructor, "Promise");
  constructor.Method("all", 1, CombinePromises<Combinator::kAll>);
  constructor.Method("allSettled", 1, CombinePromises<Combinator::kAllSettled>);
  constructor.Method("any", 1, CombinePromises<Combinator::kAny>);
  constructor.Method("race", 1, CombinePromises<Combinator::kRace>);
}

}  // namespace tickvm::js
