// Promises and the job queue, as the rest of the VM uses them.
#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/object.h"

namespace tickvm::js {

enum class PromiseState : uint64_t { kPending, kFulfilled, kRejected };

struct JSPromise : ObjectOfType<CellType::kPromise> {
  static JSPromise* New(Isolate& vm);

  PromiseState state;
  uint64_t handled;
  // The result once settled; until then, the reactions.
  Field<Value> result;
};

// What a promise's resolve and reject functions do, once.
Result<void> ResolvePromise(Isolate& vm, Handle<JSPromise> promise, Handle<> resolution);
void RejectPromise(Isolate& vm, JSPromise* promise, Value reason);
// PromiseResolve(%Promise%, value).
Result<JSPromise*> ToPromise(Isolate& vm, Handle<> value);

// C++ that runs as a job, with the `data` it was queued with.
using Continuation = Result<void> (*)(Isolate& vm, Handle<> data, Handle<> value, bool rejected);
// Queues `continuation` when `promise` settles, with no function objects or derived promise.
void WhenSettled(Isolate& vm, JSPromise* promise, Continuation continuation, Value data);
// `promise.then(...)`. `derived` is the capability to settle, which a JSPromise is, or null.
void PerformPromiseThen(Isolate& vm, JSPromise* promise, Value on_fulfilled, Value on_rejected,
                        Cell* derived);
// The `data` of the WhenSettled(continuation) that waits for `promise`, directly or through the
// promises that depend on it; the hole if there is none.
Value FindWaiter(JSPromise* promise, Continuation continuation);

void EnqueueJob(Isolate& vm, Continuation job, Value data, Value value);
// Runs jobs until none is left, or one throws.
Result<void> RunJobs(Isolate& vm);
// The `data` of the running job if that is `continuation`; else the hole.
Value RunningJobData(Isolate& vm, Continuation continuation);
// The promise that the running job works towards, or null.
JSPromise* PromiseOfRunningJob(Isolate& vm);
// `hook` is called whenever the queue has run dry, and may queue more. It must not collect.
void SetIdleHook(Isolate& vm, void (*hook)(Isolate& vm));
// Before each call from the host: sets the jobs and unhandled rejections so far apart from its own.
void MarkEarlierJobs(Isolate& vm);
// After a termination: drops the call's own, and every job if the call was running the queue.
void DropStrandedJobs(Isolate& vm);
void DropAllJobs(Isolate& vm);
// The oldest promise that was rejected and still has no handler, once; or null.
JSPromise* TakeUnhandledRejection(Isolate& vm);
// Keeps `value` alive until the queue is next empty. `stamp` begins as zero, and lets repeated
// calls for one value cost nothing.
void KeepUntilJobsEnd(Isolate& vm, Value value, uint64_t& stamp);

}  // namespace tickvm::js
