// Suspends a function until a promise settles, and resumes it from the job queue.
#include "vm/runtime/async.h"

#include <absl/container/flat_hash_set.h>

#include "vm/code/execution.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/call.h"
#include "vm/runtime/generators.h"

namespace tickvm::js {
namespace {

Result<void> ResumeAfterAwait(Isolate& vm, Handle<> data, Handle<> value, bool rejected);

// What the function will settle next.
JSPromise* PromiseOfCoroutine(CoroutineFrame& frame) {
  const Value owner = frame[CoroutineRegister::kOwner];
  const auto* const generator = owner.TryAs<JSAsyncGenerator>();
  return generator != nullptr ? generator->CurrentPromise() : owner.As<JSPromise>();
}

Result<void> ResumeCoroutine(Isolate& vm, CoroutineFrame* frame, Value value, bool rejected) {
  const CoroutineSignal signal = rejected ? CoroutineSignal::kThrow : CoroutineSignal::kNext;
  if (auto* const generator = (*frame)[CoroutineRegister::kOwner]->TryAs<JSAsyncGenerator>()) {
    return JSAsyncGenerator::Resume(vm, Root(vm, generator), signal, value);
  }
  TRY(CoroutineFrame::Resume(vm, frame, signal, value));
  return {};
}

// Promises can wait for each other in a circle, which ends at the `running` function.
void ForEachWaiter(JSPromise* promise, CoroutineFrame* running,
                   absl::FunctionRef<bool(CoroutineFrame&)> visit) {
  for (;;) {
    auto* const waiter = FindWaiter(promise, ResumeAfterAwait).TryAs<CoroutineFrame>();
    if (waiter == nullptr || waiter == running || !visit(*waiter)) return;
    promise = PromiseOfCoroutine(*waiter);
  }
}

void AddAwaitingCallers(AsyncCallersScope& callers, JSPromise* promise, CoroutineFrame* running) {
  ForEachWaiter(promise, running, [&](CoroutineFrame& waiter) {
    const std::byte* const code =
        CodeOfResumePoint(*waiter.function()->info.get(), waiter.resume_point());
    return callers.Add(reinterpret_cast<Address>(code));
  });
}

// Apart from the plain path, whose stack frame stays small.
[[gnu::noinline]] Result<void> ResumeUnderAwaitingCallers(Isolate& vm, CoroutineFrame* frame,
                                                          Value value, bool rejected) {
  AsyncCallersScope callers(vm.execution().profiled());
  AddAwaitingCallers(callers, PromiseOfCoroutine(*frame), frame);
  return ResumeCoroutine(vm, frame, value, rejected);
}

Result<void> ResumeAfterAwait(Isolate& vm, Handle<> data, Handle<> value, bool rejected) {
  const auto resume = vm.options().async_stacks ? ResumeUnderAwaitingCallers : ResumeCoroutine;
  return resume(vm, data->As<CoroutineFrame>(), *value, rejected);
}

Result<Value> AwaitValue(Isolate& vm, Handle<> frame, Handle<> value) {
  if (value->IsObject()) {
    JSPromise* const promise = TRY(ToPromise(vm, value));
    WhenSettled(vm, promise, ResumeAfterAwait, *frame);
  } else {
    EnqueueJob(vm, ResumeAfterAwait, *frame, *value);
  }
  return *frame;
}

}  // namespace

void ForEachAwaitingCaller(Isolate& vm, absl::FunctionRef<bool(CoroutineFrame&)> visit) {
  auto* const running = RunningJobData(vm, ResumeAfterAwait).TryAs<CoroutineFrame>();
  JSPromise* const promise =
      running != nullptr ? PromiseOfCoroutine(*running) : PromiseOfRunningJob(vm);
  // With no limit on its frames, a stack must still end where other functions wait in a circle.
  absl::flat_hash_set<const CoroutineFrame*> seen;
  ForEachWaiter(promise, running, [&](CoroutineFrame& waiter) {
    return seen.insert(&waiter).second && visit(waiter);
  });
}

Result<Value> CallUnderAwaitingCallers(Isolate& vm, Handle<> handler, Value argument,
                                       JSPromise* derived) {
  AsyncCallersScope callers(vm.execution().profiled());
  AddAwaitingCallers(callers, derived, /*running=*/nullptr);
  return Call(vm, handler, Value::Undefined(), {argument});
}

Result<Value> runtime::StartAsyncFunction(Isolate& vm, Arguments) { return JSPromise::New(vm); }

Result<Value> runtime::ResolveAsyncFunction(Isolate& vm, Arguments args) {
  TRY(ResolvePromise(vm, args[0].Cast<JSPromise>(), args[1]));
  return *args[0];
}

Result<Value> runtime::RejectAsyncFunction(Isolate& vm, Arguments args) {
  RejectPromise(vm, args[0]->As<JSPromise>(), *args[1]);
  return *args[0];
}

Result<Value> runtime::AwaitInFunction(Isolate& vm, Arguments args) {
  if (!args[0]->IsUndefined()) return AwaitValue(vm, args[0], args[1]);
  return AwaitValue(vm, Root(vm, CoroutineFrame::New(vm, args[2]->As<JSFunction>())), args[1]);
}

Result<Value> runtime::AwaitInGenerator(Isolate& vm, Arguments args) {
  return AwaitValue(vm, args[0], args[1]);
}

}  // namespace tickvm::js
