// Generator objects, of both kinds.
#pragma once

#include <cstdint>

#include "vm/runtime/coroutine_frame.h"
#include "vm/runtime/language.h"
#include "vm/runtime/promise.h"

namespace tickvm::js {

struct JSGenerator : ObjectOfType<CellType::kGenerator> {
  // Gives an iterator result.
  static Result<Value> Resume(Isolate& vm, Handle<JSGenerator> generator, CoroutineSignal signal,
                              Handle<> sent);
  // Gives the next value, or the hole when done.
  static Result<Value> Step(Isolate& vm, Handle<JSGenerator> generator);

  // Null once it has finished.
  Field<CoroutineFrame> frame;
  uint64_t is_running;
};

struct AsyncGeneratorRequest;

struct JSAsyncGenerator : ObjectOfType<CellType::kAsyncGenerator> {
  // Settles `promise` with an iterator result once all earlier requests have been answered.
  static Result<void> Request(Isolate& vm, Handle<JSAsyncGenerator> generator, JSPromise* promise,
                              CoroutineSignal signal, Value sent);
  // Goes on from an `await`.
  static Result<void> Resume(Isolate& vm, Handle<JSAsyncGenerator> generator,
                             CoroutineSignal signal, Value sent);
  // Of the request that it is working on; null if there is none.
  JSPromise* CurrentPromise() const;

  // Null once it has finished.
  Field<CoroutineFrame> frame;
  Field<AsyncGeneratorRequest> first_request;
  Field<AsyncGeneratorRequest> last_request;
  // It is running, awaiting or answering, and will get to any new request by itself.
  uint64_t is_busy;
};

namespace runtime {

Function CreateGenerator;       // function -> CoroutineFrame, with the generator as its owner
Function CreateAsyncGenerator;  // the same

}  // namespace runtime
}  // namespace tickvm::js
