// An async generator answers a queue of requests, one at a time.
#include "vm/heap/isolate.h"
#include "vm/runtime/generators.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/promise_capability.h"

namespace tickvm::js {

struct AsyncGeneratorRequest : FixedArray {
  Field<AsyncGeneratorRequest> next;
  Field<JSPromise> promise;
  Field<Value> sent;
  uint64_t signal;
};

namespace {

Result<void> AnswerRequests(Isolate& vm, Handle<JSAsyncGenerator> generator);

// Answers the first request with `outcome`, or with the pending exception.
Result<void> AnswerRequest(Isolate& vm, Handle<JSAsyncGenerator> generator, Result<Value> outcome) {
  const Root promise(vm, generator->CurrentPromise());
  generator->first_request = generator->first_request->next;
  if (!outcome.ok()) return RejectWithException(vm, promise);
  const bool done = *generator->frame == nullptr;
  return ResolvePromise(vm, promise, Root(vm, NewIteratorResult(vm, outcome.value(), done)));
}

// Gives whether it has answered the first request, rather than stopped at an `await`.
Result<bool> RunAsyncGenerator(Isolate& vm, Handle<JSAsyncGenerator> generator,
                               CoroutineSignal signal, Value sent) {
  const Result<Value> outcome = CoroutineFrame::Resume(vm, generator->frame, signal, sent);
  if (generator->frame->signal() == CoroutineSignal::kAwait) return false;
  if (generator->frame->HasFinished()) generator->frame = nullptr;
  TRY(AnswerRequest(vm, generator, outcome));
  return true;
}

Result<void> AnswerAwaitedReturn(Isolate& vm, Handle<> data, Handle<> value, bool rejected) {
  const Handle<JSAsyncGenerator> generator = data.Cast<JSAsyncGenerator>();
  TRY(AnswerRequest(vm, generator, rejected ? Result<Value>(vm.Throw(*value)) : *value));
  return AnswerRequests(vm, generator);
}

Result<void> AnswerRequests(Isolate& vm, Handle<JSAsyncGenerator> generator) {
  generator->is_busy = true;
  while (const AsyncGeneratorRequest* const request = generator->first_request) {
    const auto signal = static_cast<CoroutineSignal>(request->signal);
    const Root sent(vm, *request->sent);
    if (*generator->frame != nullptr && signal != CoroutineSignal::kNext &&
        generator->frame->signal() == CoroutineSignal::kStart) {
      generator->frame = nullptr;
    }
    if (*generator->frame != nullptr) {
      if (!TRY(RunAsyncGenerator(vm, generator, signal, *sent))) return {};
    } else if (signal == CoroutineSignal::kNext) {
      TRY(AnswerRequest(vm, generator, Value::Undefined()));
    } else if (signal == CoroutineSignal::kThrow) {
      TRY(AnswerRequest(vm, generator, vm.Throw(*sent)));
    } else if (const Result<JSPromise*> awaited = ToPromise(vm, sent); awaited.ok()) {
      WhenSettled(vm, awaited.value(), AnswerAwaitedReturn, *generator);
      return {};
    } else {
      TRY(AnswerRequest(vm, generator, Thrown{}));
    }
  }
  generator->is_busy = false;
  return {};
}

}  // namespace

JSPromise* JSAsyncGenerator::CurrentPromise() const {
  return first_request ? first_request->promise.get() : nullptr;
}

Result<void> JSAsyncGenerator::Request(Isolate& vm, Handle<JSAsyncGenerator> generator,
                                       JSPromise* promise, CoroutineSignal signal, Value sent) {
  auto* const request = NewRecord<AsyncGeneratorRequest>(vm);
  request->promise = promise;
  request->sent = sent;
  request->signal = static_cast<uint64_t>(signal);
  (*generator->first_request ? generator->last_request->next : generator->first_request) = request;
  generator->last_request = request;
  return generator->is_busy ? Result<void>() : AnswerRequests(vm, generator);
}

Result<void> JSAsyncGenerator::Resume(Isolate& vm, Handle<JSAsyncGenerator> generator,
                                      CoroutineSignal signal, Value sent) {
  if (!TRY(RunAsyncGenerator(vm, generator, signal, sent))) return {};
  return AnswerRequests(vm, generator);
}

}  // namespace tickvm::js
