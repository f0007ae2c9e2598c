// Array.fromAsync. The specification writes it as an async function; here each stretch between two
// awaits is a Step.
#include <cstdint>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/coroutines.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

class AsyncArrayBuild : public FixedArray {
 public:
  using Self = Handle<AsyncArrayBuild>;

  static Result<Value> Start(Isolate& vm, Arguments args) {
    const Root self(vm, NewRecord<AsyncArrayBuild>(vm));
    self->promise_ = JSPromise::New(vm);
    self->mapper_ = *args[1];
    self->mapper_receiver_ = *args[2];
    if (!Open(vm, self, args.receiver(), args[0]).ok()) TRY(Fail(vm, self));
    return *self->promise_;
  }

 private:
  // Goes on with the value that was awaited.
  using Step = Result<void> (*)(Isolate& vm, Self self, Handle<> value);

  static Result<void> Open(Isolate& vm, Self self, Handle<> constructor, Handle<> items) {
    if (!self->mapper_->IsUndefined()) TRY(RequireCallable(vm, self->mapper_));
    Root method(vm, TRY(GetMethod(vm, items, Name<"@@asyncIterator">(vm))));
    const bool is_async = !method->IsUndefined();
    if (!is_async) method = TRY(GetMethod(vm, items, Name<"@@iterator">(vm)));
    if (method->IsUndefined()) return OpenArrayLike(vm, self, constructor, items);

    const Value array =
        IsConstructor(*constructor) ? TRY(Construct(vm, constructor)) : JSArray::New(vm);
    self->array_ = array.As<JSObject>();
    Root iterator(vm, TRY(Call(vm, method, *items)));
    if (!iterator->IsObject())
      return ThrowTypeError(vm, Describe(vm, *iterator), " is not an iterator");
    if (!is_async) iterator = TRY(NewAsyncFromSyncIterator(vm, iterator));
    const Value next = TRY(Get(vm, iterator, Name<"next">(vm)));
    self->source_ = iterator->As<JSObject>();
    self->next_ = next;
    return RequestItem(vm, self);
  }

  static Result<void> OpenArrayLike(Isolate& vm, Self self, Handle<> constructor, Handle<> items) {
    const Root source(vm, TRY(ToObject(vm, *items)));
    const uint64_t count = TRY(LengthOfArrayLike(vm, source));
    const Value length = Value::Integer(static_cast<int64_t>(count));
    const Value array = IsConstructor(*constructor) ? TRY(Construct(vm, constructor, {length}))
                                                    : TRY(NewArrayOfLength(vm, count));
    self->array_ = array.As<JSObject>();
    self->source_ = *source;
    self->source_length_ = length;
    return RequestItem(vm, self);
  }

  static Result<void> RequestItem(Isolate& vm, Self self) {
    self->must_close_ = false;
    const Root source(vm, *self->source_);
    if (self->iterates()) {
      return Await(vm, self, TRY(Call(vm, Root(vm, *self->next_), *source)), TakeIteratorResult);
    }
    if (static_cast<double>(self->count_) == self->source_length_->AsNumber())
      return Finish(vm, self);
    return Await(vm, self, TRY(GetElement(vm, source, self->count_)), TakeItem);
  }

  static Result<void> TakeIteratorResult(Isolate& vm, Self self, Handle<> result) {
    if (!result->IsObject()) {
      return ThrowTypeError(vm, "Iterator result ", Describe(vm, *result), " is not an object");
    }
    if (ToBoolean(TRY(Get(vm, result, Name<"done">(vm))))) return Finish(vm, self);
    const Root item(vm, TRY(Get(vm, result, Name<"value">(vm))));
    self->must_close_ = true;
    return TakeItem(vm, self, item);
  }

  static Result<void> TakeItem(Isolate& vm, Self self, Handle<> item) {
    if (self->mapper_->IsUndefined()) return Store(vm, self, item);
    const Value index = Value::Integer(static_cast<int64_t>(self->count_));
    const Value mapped =
        TRY(Call(vm, Root(vm, *self->mapper_), self->mapper_receiver_, {*item, index}));
    return Await(vm, self, mapped, Store);
  }

  static Result<void> Store(Isolate& vm, Self self, Handle<> element) {
    TRY(CreateElement(vm, Root(vm, *self->array_), self->count_++, *element));
    return RequestItem(vm, self);
  }

  static Result<void> Finish(Isolate& vm, Self self) {
    const Root array(vm, *self->array_);
    TRY(SetLengthProperty(vm, array, self->count_));
    return ResolvePromise(vm, Root(vm, *self->promise_), array);
  }

  static Result<void> Await(Isolate& vm, Self self, Value value, Step then) {
    JSPromise* const awaited = TRY(ToPromise(vm, Root(vm, value)));
    self->step_ = then;
    WhenSettled(vm, awaited, Resume, *self);
    return {};
  }

  static Result<void> Resume(Isolate& vm, Handle<> data, Handle<> value, bool rejected) {
    const Self self = data.Cast<AsyncArrayBuild>();
    const Result<void> outcome = rejected ? vm.Throw(*value) : self->step_(vm, self, value);
    return outcome.ok() ? outcome : Fail(vm, self);
  }

  // Rejects with the first exception, whatever closing the iterator then comes to.
  static Result<void> Fail(Isolate& vm, Self self) {
    const Value exception = TRY(vm.Catch());
    if (self->error_->IsHole()) self->error_ = exception;
    if (!self->must_close_) return Reject(vm, self, kUndefined);
    self->must_close_ = false;
    return CloseIterator(vm, self).ok() ? Result<void>() : Fail(vm, self);
  }

  static Result<void> CloseIterator(Isolate& vm, Self self) {
    const Root iterator(vm, *self->source_);
    const Root method(vm, TRY(GetMethod(vm, iterator, Name<"return">(vm))));
    if (method->IsUndefined()) return Reject(vm, self, kUndefined);
    return Await(vm, self, TRY(Call(vm, method, *iterator)), Reject);
  }

  static Result<void> Reject(Isolate& vm, Self self, Handle<>) {
    RejectPromise(vm, self->promise_, self->error_);
    return {};
  }

  bool iterates() const { return !next_->IsHole(); }

  // First, which is where FindWaiter() looks for the promise that a job works towards.
  Field<JSPromise> promise_;
  Field<JSObject> array_;
  uint64_t count_;
  Field<Value> mapper_;
  Field<Value> mapper_receiver_;
  // An async iterator with its `next`, or an object with its length.
  Field<JSObject> source_;
  Field<Value> next_;
  Field<Value> source_length_;
  Step step_;
  // Whether a failure now would be ours and not the iterator's, which must then be told.
  uint64_t must_close_;
  Field<Value> error_;
};

}  // namespace

void InstallArrayFromAsync(Isolate& vm) {
  Installer(vm, Intrinsic::kArrayConstructor, "Array")
      .Method("fromAsync", 1, AsyncArrayBuild::Start);
}

}  // namespace tickvm::js
