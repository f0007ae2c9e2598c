// map, filter, take, drop and flatMap: the methods of Iterator.prototype that make a lazy iterator.
#include <cmath>
#include <cstdint>

#include "vm/builtins/iterator.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct JSIteratorHelper : ObjectOfType<CellType::kIteratorHelper> {
  enum class State : uint64_t { kUnstarted, kSuspended, kRunning, kDone };
  // Gives the next value, or the hole when done.
  using Advance = Result<Value> (*)(Isolate& vm, Handle<JSIteratorHelper> helper);

  Advance advance;
  State state;
  Field<Value> source;
  Field<Value> source_next;
  // The callback; or for take and drop, how many values are left to take or drop.
  Field<Value> argument;
  // How many values the callback has seen.
  uint64_t index;
  // The iterator that flatMap is in the middle of, or the hole.
  Field<Value> inner;
  Field<Value> inner_next;
};

using HelperHandle = Handle<JSIteratorHelper>;

Result<Value> StepSource(Isolate& vm, HelperHandle helper) {
  TRY(CheckInterrupts(vm));
  const Root source(vm, *helper->source);
  const Root next(vm, *helper->source_next);
  return IteratorStep(vm, source, next);
}

Thrown AbandonSource(Isolate& vm, HelperHandle helper) {
  return IteratorCloseAndRethrow(vm, Root(vm, *helper->source));
}

Result<Value> CallHelperCallback(Isolate& vm, HelperHandle helper, Value value) {
  const Value index = Value::Integer(static_cast<int64_t>(helper->index++));
  const Result<Value> result =
      Call(vm, Root(vm, *helper->argument), Value::Undefined(), {value, index});
  return result.ok() ? result : AbandonSource(vm, helper);
}

// Uses up one of the values left to take or drop, if there is one.
bool CountDown(JSIteratorHelper* helper) {
  const double remaining = helper->argument->AsNumber();
  if (remaining == 0) return false;
  helper->argument = Value::Number(remaining - 1);
  return true;
}

Result<Value> AdvanceMap(Isolate& vm, HelperHandle helper) {
  const Value value = TRY(StepSource(vm, helper));
  return value.IsHole() ? value : CallHelperCallback(vm, helper, value);
}

Result<Value> AdvanceFilter(Isolate& vm, HelperHandle helper) {
  for (Root<> value(vm);;) {
    value = TRY(StepSource(vm, helper));
    if (value->IsHole() || ToBoolean(TRY(CallHelperCallback(vm, helper, *value)))) return *value;
  }
}

Result<Value> AdvanceTake(Isolate& vm, HelperHandle helper) {
  if (CountDown(*helper)) return StepSource(vm, helper);
  TRY(IteratorClose(vm, Root(vm, *helper->source)));
  return Value::Hole();
}

// Steps without reading the result's `value`. False when done.
Result<bool> SkipSourceValue(Isolate& vm, HelperHandle helper) {
  TRY(CheckInterrupts(vm));
  const Root result(vm, TRY(Call(vm, Root(vm, *helper->source_next), helper->source)));
  if (!result->IsObject()) {
    return ThrowTypeError(vm, "Iterator result ", Describe(vm, *result), " is not an object");
  }
  return !ToBoolean(TRY(Get(vm, result, Name<"done">(vm))));
}

Result<Value> AdvanceDrop(Isolate& vm, HelperHandle helper) {
  while (CountDown(*helper)) {
    if (!TRY(SkipSourceValue(vm, helper))) return Value::Hole();
  }
  return StepSource(vm, helper);
}

Result<void> OpenInnerIterator(Isolate& vm, HelperHandle helper, Handle<> mapped) {
  if (!mapped->IsObject()) {
    return ThrowTypeError(vm, "Iterator.prototype.flatMap called on non-object");
  }
  const Root inner(vm, TRY(ToFlattenedIterator(vm, mapped)));
  const Value next = TRY(Get(vm, inner, Name<"next">(vm)));
  helper->inner = *inner;
  helper->inner_next = next;
  return {};
}

Result<Value> AdvanceFlatMap(Isolate& vm, HelperHandle helper) {
  for (;;) {
    if (helper->inner->IsHole()) {
      const Root mapped(vm, TRY(AdvanceMap(vm, helper)));
      if (mapped->IsHole()) return *mapped;
      if (!OpenInnerIterator(vm, helper, mapped).ok()) return AbandonSource(vm, helper);
    }
    const Root inner(vm, *helper->inner);
    const Root next(vm, *helper->inner_next);
    const Result<Value> value = IteratorStep(vm, inner, next);
    if (!value.ok()) return AbandonSource(vm, helper);
    if (!value.value().IsHole()) return value;
    helper->inner = Value::Hole();
  }
}

Result<HelperHandle> AsIdleHelper(Isolate& vm, Handle<> receiver) {
  if (!receiver->Is<JSIteratorHelper>()) {
    return ThrowTypeError(vm, Describe(vm, *receiver), " is not an Iterator Helper");
  }
  const HelperHandle helper = receiver.Cast<JSIteratorHelper>();
  if (helper->state == JSIteratorHelper::State::kRunning) {
    return ThrowTypeError(vm, "Generator is already running");
  }
  return helper;
}

Result<Value> StepIteratorHelper(Isolate& vm, Handle<> receiver) {
  using enum JSIteratorHelper::State;
  // A chain of helpers recurses here with no call between.
  TRY(CheckStack(vm));
  const HelperHandle helper = TRY(AsIdleHelper(vm, receiver));
  if (helper->state == kDone) return Value::Hole();
  helper->state = kRunning;
  const Result<Value> value = helper->advance(vm, helper);
  helper->state = value.ok() && !value.value().IsHole() ? kSuspended : kDone;
  return value;
}

Result<void> CloseHelperIterators(Isolate& vm, HelperHandle helper) {
  if (!helper->inner->IsHole() && !IteratorClose(vm, Root(vm, *helper->inner)).ok()) {
    return AbandonSource(vm, helper);
  }
  return IteratorClose(vm, Root(vm, *helper->source));
}

Result<Value> IteratorHelperReturn(Isolate& vm, Arguments args) {
  using enum JSIteratorHelper::State;
  const HelperHandle helper = TRY(AsIdleHelper(vm, args.receiver()));
  if (helper->state != kDone) {
    helper->state = helper->state == kUnstarted ? kDone : kRunning;
    const Result<void> closed = CloseHelperIterators(vm, helper);
    helper->state = kDone;
    TRY(closed);
  }
  return NewIteratorResult(vm, Value::Undefined(), /*done=*/true);
}

JSObject* NewIteratorHelperPrototype(Isolate& vm) {
  Installer prototype(vm, NewObject<PlainObject>(vm, *vm.intrinsic(Intrinsic::kIteratorPrototype)),
                      "IteratorHelper.prototype");
  prototype.Method("next", 0, IteratorNext<StepIteratorHelper>)->info->iterator_step =
      StepIteratorHelper;
  prototype.Method("return", 0, IteratorHelperReturn);
  prototype.ToStringTag("Iterator Helper");
  return prototype.target();
}

Result<Value> NewIteratorHelper(Isolate& vm, Handle<> source, JSIteratorHelper::Advance advance,
                                Handle<> argument) {
  const Value next = TRY(Get(vm, source, Name<"next">(vm)));
  auto* const helper = NewObject<JSIteratorHelper>(vm, *MadeOnce<NewIteratorHelperPrototype>(vm));
  helper->advance = advance;
  helper->source = *source;
  helper->source_next = next;
  helper->argument = *argument;
  return helper;
}

template <JSIteratorHelper::Advance advance>
Result<Value> HelperWithCallback(Isolate& vm, Arguments args) {
  return NewIteratorHelper(vm, TRY(IteratorWithCallback(vm, args)), advance, args[0]);
}

Result<Value> ToHelperLimit(Isolate& vm, Handle<> value) {
  const double limit = std::trunc(TRY(ToNumber(vm, value)));
  if (std::isnan(limit) || limit < 0) {
    return ThrowRangeError(vm, Describe(vm, *value), " must be positive");
  }
  if (std::isfinite(limit) && limit > kMaxSafeInteger) {
    return ThrowRangeError(vm, Describe(vm, *value), " is too large to count down from");
  }
  return Value::Number(limit);
}

template <JSIteratorHelper::Advance advance>
Result<Value> HelperWithLimit(Isolate& vm, Arguments args) {
  const Handle<JSObject> source = TRY(ReceiverAs<JSObject>(vm, args));
  const Result<Value> limit = ToHelperLimit(vm, args[0]);
  if (!limit.ok()) return IteratorCloseAndRethrow(vm, source);
  return NewIteratorHelper(vm, source, advance, Root(vm, limit.value()));
}

}  // namespace

void InstallIteratorHelpers(Installer& prototype) {
  prototype.Method("map", 1, HelperWithCallback<AdvanceMap>);
  prototype.Method("filter", 1, HelperWithCallback<AdvanceFilter>);
  prototype.Method("take", 1, HelperWithLimit<AdvanceTake>);
  prototype.Method("drop", 1, HelperWithLimit<AdvanceDrop>);
  prototype.Method("flatMap", 1, HelperWithCallback<AdvanceFlatMap>);
}

}  // namespace tickvm::js
