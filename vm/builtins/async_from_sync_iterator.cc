// Lets `for await` and an async generator's `yield*` use an ordinary iterator.
#include "vm/builtins/coroutines.h"
#include "vm/builtins/installer.h"
#include "vm/compiler/upcalls.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/coroutine_frame.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// No script ever sees one.
struct JSAsyncFromSyncIterator : ObjectOfType<CellType::kAsyncFromSyncIterator> {
  Field<Value> iterator;
  Field<Value> next;
};

// A result of the inner iterator whose value is being awaited.
struct AwaitedIteratorResult : FixedArray {
  Field<JSPromise> promise;
  // To close if the value is rejected; else the hole.
  Field<Value> iterator;
  uint64_t done;
};

// With an exception pending.
Thrown AbandonAwaitedResult(Isolate& vm, Handle<AwaitedIteratorResult> awaited) {
  const Root iterator(vm, *awaited->iterator);
  return iterator->IsHole() ? Thrown{} : IteratorCloseAndRethrow(vm, iterator);
}

Result<void> FinishAwaitedResult(Isolate& vm, Handle<> data, Handle<> value, bool rejected) {
  const Handle<AwaitedIteratorResult> awaited = data.Cast<AwaitedIteratorResult>();
  const Root promise(vm, *awaited->promise);
  if (!rejected) {
    return ResolvePromise(vm, promise, Root(vm, NewIteratorResult(vm, *value, awaited->done)));
  }
  static_cast<void>(vm.Throw(*value));
  static_cast<void>(AbandonAwaitedResult(vm, awaited));
  return RejectWithException(vm, promise);
}

Result<void> ForwardToSyncIterator(Isolate& vm, Arguments args, CoroutineSignal signal,
                                   Handle<JSPromise> promise) {
  const Root iterator(vm, *args.receiver()->As<JSAsyncFromSyncIterator>()->iterator);
  Root method(vm, *args.receiver()->As<JSAsyncFromSyncIterator>()->next);
  if (signal != CoroutineSignal::kNext) {
    const bool returns = signal == CoroutineSignal::kReturn;
    method = TRY(GetMethod(vm, iterator, returns ? Name<"return">(vm) : Name<"throw">(vm)));
    if (method->IsUndefined() && returns) {
      return ResolvePromise(vm, promise, Root(vm, NewIteratorResult(vm, *args[0], true)));
    }
    if (method->IsUndefined()) {
      TRY(IteratorClose(vm, iterator));
      return ThrowTypeError(vm, "The iterator does not provide a 'throw' method");
    }
  }
  const Root result(vm, TRY(Call(vm, method, *iterator, args.values())));
  if (!result->IsObject()) return ThrowTypeError(vm, "Iterator result is not an object");
  const bool done = ToBoolean(TRY(Get(vm, result, Name<"done">(vm))));
  const Root value(vm, TRY(Get(vm, result, Name<"value">(vm))));

  const Root awaited(vm, NewRecord<AwaitedIteratorResult>(vm));
  awaited->promise = *promise;
  awaited->done = done;
  if (!done && signal != CoroutineSignal::kReturn) awaited->iterator = *iterator;
  const Result<JSPromise*> wrapper = ToPromise(vm, value);
  if (!wrapper.ok()) return AbandonAwaitedResult(vm, awaited);
  WhenSettled(vm, wrapper.value(), FinishAwaitedResult, *awaited);
  return {};
}

template <CoroutineSignal signal>
Result<Value> AsyncFromSyncMethod(Isolate& vm, Arguments args) {
  const Root promise(vm, JSPromise::New(vm));
  if (!ForwardToSyncIterator(vm, args, signal, promise).ok()) TRY(RejectWithException(vm, promise));
  return *promise;
}

}  // namespace

Result<Value> runtime::GetAsyncIterator(Isolate& vm, Arguments args) {
  Root<> method(vm);
  if (!args[0]->IsNullish()) method = TRY(GetMethod(vm, args[0], Name<"@@asyncIterator">(vm)));
  if (!method->IsUndefined()) {
    const Value iterator = TRY(Call(vm, method, *args[0]));
    if (iterator.IsObject()) return iterator;
    return ThrowTypeError(vm, "Result of the Symbol.asyncIterator method is not an object");
  }
  return NewAsyncFromSyncIterator(vm, Root(vm, TRY(GetIterator(vm, args[0]))));
}

Result<Value> NewAsyncFromSyncIterator(Isolate& vm, Handle<> iterator) {
  const Value next = TRY(Get(vm, iterator, Name<"next">(vm)));
  auto* const adapter = NewObject<JSAsyncFromSyncIterator>(
      vm, *vm.intrinsic(Intrinsic::kAsyncFromSyncIteratorPrototype));
  adapter->iterator = *iterator;
  adapter->next = next;
  return adapter;
}

void InstallAsyncFromSyncIterator(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kAsyncFromSyncIteratorPrototype,
                      "AsyncFromSyncIterator.prototype");
  prototype.Method("next", 1, AsyncFromSyncMethod<CoroutineSignal::kNext>);
  prototype.Method("return", 1, AsyncFromSyncMethod<CoroutineSignal::kReturn>);
  prototype.Method("throw", 1, AsyncFromSyncMethod<CoroutineSignal::kThrow>);
}

}  // namespace tickvm::js
