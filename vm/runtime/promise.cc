#include "vm/runtime/promise.h"

#include <span>
#include <utility>

#include "tickvm/annotations.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/job_context.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// Waits on a promise, newest first, and then in the queue. Since jobs are linked cells, a nursery
// collection spends no time on the ones that have been waiting since the last.
struct Job : FixedArray {
  static Job* New(Isolate& vm, Continuation run, Value data) {
    Job* const job = NewRecord<Job>(vm);
    job->run = run;
    job->data = data;
    return job;
  }
  // For one that will run.
  static Job* NewInContext(Isolate& vm, Continuation run, Value data) {
    Job* const job = New(vm, run, data);
    JobContext& context = vm.extension<JobContext>();
    job->labels = context.labels();
    job->host_value = context.host_value;
    return job;
  }

  Field<Job> next;
  // Null for a reaction that calls one of the two handlers and then settles `data`.
  Continuation run;
  Field<Value> data;
  Field<Value> on_fulfilled;
  Field<Value> on_rejected;
  Field<Value> argument;
  uint64_t rejected;
  Field<JobLabels> labels;
  Field<Value> host_value;
};

class JobList {
 public:
  Job* front() const { return Unboxed<Job>::From(first_); }
  Job* back() const { return Unboxed<Job>::From(last_); }

  void PushBack(Job* job) {
    if (back() != nullptr) {
      back()->next = job;
    } else {
      first_ = job;
    }
    last_ = job;
  }
  // Null if there is none.
  Job* PopFront() {
    Job* const job = front();
    if (job == nullptr) return nullptr;
    first_ = *job->next;
    // Or else an old job would keep all later ones alive until a full collection.
    job->next = nullptr;
    if (front() == nullptr) last_ = Value::Hole();
    if (job == mark()) ClearMark();
    return job;
  }

  // The last of the jobs that were here at MarkEnd(), if it still is.
  Job* mark() const { return Unboxed<Job>::From(mark_); }
  void MarkEnd() {
    // On every call's path, where the test is much cheaper than the store.
    if (mark_ != last_) mark_ = last_;
  }
  void ClearMark() { mark_ = Value::Hole(); }
  void DropAfterMark() {
    last_ = mark_;
    if (mark() != nullptr) {
      mark()->next = nullptr;
    } else {
      first_ = Value::Hole();
    }
  }

  void Trace(Tracer& tracer) {
    for (Value* const job : {&first_, &last_, &mark_}) tracer.Visit(*job);
  }

 private:
  Value first_ = Value::Hole();
  Value last_ = Value::Hole();
  Value mark_ = Value::Hole();
};

struct JobQueue : Extension {
  explicit JobQueue(Isolate&) {}
  RootKind root_kind() const override { return RootKind::kJobs; }
  void Trace(Tracer& tracer) override {
    for (JobList* const list : {&ready, &rejections, &kept}) list->Trace(tracer);
    tracer.Visit(running);
  }

  JobList ready;
  // These two only carry their `data`: promises that had no handler when they were rejected, and
  // what KeepUntilJobsEnd() was given.
  JobList rejections;
  JobList kept;
  uint64_t round = 1;
  // A Job, or the hole.
  Value running = Value::Hole();
  void (*idle_hook)(Isolate&) = nullptr;
};

JSPromise* RejectedPromiseOf(const Job* entry) { return entry->data->As<JSPromise>(); }

// A handler often comes just after the rejection, which leaves an entry that is not worth keeping.
void NoteRejection(Isolate& vm, JSPromise* promise) {
  JobList& rejections = vm.extension<JobQueue>().rejections;
  while (rejections.front() != nullptr && RejectedPromiseOf(rejections.front())->handled) {
    rejections.PopFront();
  }
  if (rejections.back() != rejections.mark() && RejectedPromiseOf(rejections.back())->handled) {
    rejections.back()->data = promise;
  } else {
    rejections.PushBack(Job::New(vm, nullptr, promise));
  }
}

void Schedule(Isolate& vm, Job* job, Value argument, bool rejected) {
  job->argument = argument;
  job->rejected = rejected;
  vm.extension<JobQueue>().ready.PushBack(job);
}

Job* NewestReaction(const JSPromise* promise) { return Unboxed<Job>::From(promise->result); }

void SettlePromise(Isolate& vm, JSPromise* promise, PromiseState state, Value result) {
  VM_DCHECK(promise->state == PromiseState::kPending);
  Job* oldest = nullptr;
  for (Job* job = NewestReaction(promise); job != nullptr;) {
    Job* const older = job->next;
    job->next = oldest;
    oldest = std::exchange(job, older);
  }
  promise->state = state;
  promise->result = result;
  while (oldest != nullptr) {
    Job* const job = std::exchange(oldest, *oldest->next);
    job->next = nullptr;
    Schedule(vm, job, result, state == PromiseState::kRejected);
  }
}

void AddReaction(Isolate& vm, JSPromise* promise, Job* job) {
  promise->handled = true;
  if (promise->state != PromiseState::kPending) {
    return Schedule(vm, job, promise->result, promise->state == PromiseState::kRejected);
  }
  job->next = NewestReaction(promise);
  promise->result = job;
}

Result<void> RunReaction(Isolate& vm, Value handler, Handle<> derived, Root<>& value,
                         bool rejected) {
  if (IsCallable(handler)) {
    const Root function(vm, handler);
    const Result<Value> outcome =
        vm.options().async_stacks
            ? CallUnderAwaitingCallers(vm, function, *value, derived->TryAs<JSPromise>())
            : Call(vm, function, Value::Undefined(), {*value});
    rejected = !outcome.ok();
    value = rejected ? TRY(vm.Catch()) : outcome.value();
  }
  if (!derived->IsHole()) TRY(SettleCapability(vm, derived, value, rejected));
  return {};
}

// `pair` holds the thenable and its `then`.
Result<void> FollowThenable(Isolate& vm, Handle<> promise, Handle<> pair, bool) {
  const Value thenable = pair->As<FixedArray>()->get(0);
  const Root then(vm, pair->As<FixedArray>()->get(1));
  if (IsUnobservedThen(vm, thenable, *then)) {
    PerformPromiseThen(vm, thenable.As<JSPromise>(), Value::Undefined(), Value::Undefined(),
                       promise->AsCell());
    return {};
  }
  const Root functions(vm, NewResolvingFunctions(vm, promise->As<JSPromise>()));
  const Result<Value> outcome = Call(
      vm, then, thenable, {functions->get(kCapabilityResolve), functions->get(kCapabilityReject)});
  return outcome.ok() ? Result<void>() : RejectWithException(vm, functions);
}

// A reaction's `data` is a capability, or an array that begins with the promise it works towards.
JSPromise* DependentPromise(const Job* job) {
  const FixedArray* const array = job->data->TryAs<FixedArray>();
  return (array != nullptr && array->length != 0 ? array->get(0) : *job->data).TryAs<JSPromise>();
}

bool HasReadyJob(Isolate& vm, JobQueue& queue) {
  if (queue.ready.front() == nullptr && queue.idle_hook != nullptr) queue.idle_hook(vm);
  return queue.ready.front() != nullptr;
}

const Job* RunningJob(Isolate& vm) { return Unboxed<Job>::From(vm.extension<JobQueue>().running); }

// Runs the jobs at the front of the queue that have the thread's labels.
Result<void> RunJobsLabelled(Isolate& vm, JobLabels* labels) {
  JobQueue& queue = vm.extension<JobQueue>();
  JobList& ready = queue.ready;
  JobContext& context = vm.extension<JobContext>();
  // Keeps another set of labels from taking the address of these.
  const Root<> kept_labels(vm, Unboxed<JobLabels>::Box(labels));
  Root<> data(vm);
  Root<> argument(vm);
  while (ready.front() != nullptr && *ready.front()->labels == labels) {
    const Job* const job = ready.PopFront();
    queue.running = job;
    context.KnowLabels(labels);
    context.host_value = job->host_value;
    data = job->data;
    argument = job->argument;
    const bool rejected = job->rejected != 0;
    TRY(job->run != nullptr ? job->run(vm, data, argument, rejected)
                            : RunReaction(vm, rejected ? job->on_rejected : job->on_fulfilled, data,
                                          argument, rejected));
    TRY(CheckInterrupts(vm));
  }
  return {};
}

}  // namespace

JSPromise* JSPromise::New(Isolate& vm) {
  return NewObject<JSPromise>(vm, *vm.intrinsic(Intrinsic::kPromisePrototype));
}

Result<void> ResolvePromise(Isolate& vm, Handle<JSPromise> promise, Handle<> resolution) {
  if (*resolution == Value(*promise)) {
    RejectPromise(vm, *promise,
                  NewError(vm, ErrorType::kTypeError, "Chaining cycle detected for promise"));
    return {};
  }
  if (resolution->IsObject()) {
    const Result<Value> then = Get(vm, resolution, Name<"then">(vm));
    if (!then.ok()) return RejectWithException(vm, promise);
    if (IsCallable(then.value())) {
      const Value pair[] = {*resolution, then.value()};
      EnqueueJob(vm, FollowThenable, *promise, FixedArray::New(vm, pair));
      return {};
    }
  }
  SettlePromise(vm, *promise, PromiseState::kFulfilled, *resolution);
  return {};
}

void RejectPromise(Isolate& vm, JSPromise* promise, Value reason) {
  if (!promise->handled) NoteRejection(vm, promise);
  SettlePromise(vm, promise, PromiseState::kRejected, reason);
}

void WhenSettled(Isolate& vm, JSPromise* promise, Continuation continuation, Value data) {
  AddReaction(vm, promise, Job::NewInContext(vm, continuation, data));
}

void PerformPromiseThen(Isolate& vm, JSPromise* promise, Value on_fulfilled, Value on_rejected,
                        Cell* derived) {
  Job* const job = Job::NewInContext(vm, nullptr, derived);
  job->on_fulfilled = on_fulfilled;
  job->on_rejected = on_rejected;
  AddReaction(vm, promise, job);
}

Value FindWaiter(JSPromise* promise, Continuation continuation) {
  // Promises can wait for each other in a circle.
  constexpr int kMaxSteps = 64;
  for (int step = 0; step < kMaxSteps && promise != nullptr; ++step) {
    const Job* const job =
        promise->state == PromiseState::kPending ? NewestReaction(promise) : nullptr;
    if (job == nullptr) break;
    if (job->run == continuation) return job->data;
    promise = DependentPromise(job);
  }
  return Value::Hole();
}

void EnqueueJob(Isolate& vm, Continuation job, Value data, Value value) {
  Schedule(vm, Job::NewInContext(vm, job, data), value, /*rejected=*/false);
}

Result<void> RunJobs(Isolate& vm) {
  JobQueue& queue = vm.extension<JobQueue>();
  const Root outer_job(vm, queue.running);
  JobContext& context = vm.extension<JobContext>();
  const Root outer_value(vm, context.host_value);
  // From here on, a termination strands the earlier jobs too.
  queue.ready.ClearMark();
  Result<void> outcome;
  while (outcome.ok() && HasReadyJob(vm, queue)) {
    JobLabels* const labels = queue.ready.front()->labels;
    WithLabels(labels != nullptr ? labels->labels : std::span<const tickvm::Label>(),
               [&] { outcome = RunJobsLabelled(vm, labels); });
    context.ForgetLabels();
  }
  queue.running = *outer_job;
  context.host_value = *outer_value;
  TRY(outcome);
  queue.kept = {};
  ++queue.round;
  return {};
}

Value RunningJobData(Isolate& vm, Continuation continuation) {
  const Job* const job = RunningJob(vm);
  return job != nullptr && job->run == continuation ? *job->data : Value::Hole();
}

JSPromise* PromiseOfRunningJob(Isolate& vm) {
  const Job* const job = RunningJob(vm);
  return job != nullptr ? DependentPromise(job) : nullptr;
}

void SetIdleHook(Isolate& vm, void (*hook)(Isolate& vm)) {
  vm.extension<JobQueue>().idle_hook = hook;
}

void MarkEarlierJobs(Isolate& vm) {
  JobQueue& queue = vm.extension<JobQueue>();
  queue.ready.MarkEnd();
  queue.rejections.MarkEnd();
}

void DropStrandedJobs(Isolate& vm) {
  JobQueue& queue = vm.extension<JobQueue>();
  queue.ready.DropAfterMark();
  queue.rejections.DropAfterMark();
  if (queue.ready.front() != nullptr) return;
  queue.kept = {};
  ++queue.round;
}

void DropAllJobs(Isolate& vm) { vm.extension<JobQueue>().ready = {}; }

JSPromise* TakeUnhandledRejection(Isolate& vm) {
  while (const Job* const entry = vm.extension<JobQueue>().rejections.PopFront()) {
    if (!RejectedPromiseOf(entry)->handled) return RejectedPromiseOf(entry);
  }
  return nullptr;
}

void KeepUntilJobsEnd(Isolate& vm, Value value, uint64_t& stamp) {
  JobQueue& queue = vm.extension<JobQueue>();
  if (std::exchange(stamp, queue.round) != queue.round) {
    queue.kept.PushBack(Job::New(vm, nullptr, value));
  }
}

}  // namespace tickvm::js
