// The iterator protocol, as built-ins and bytecode use it.
#pragma once

#include <absl/functional/function_ref.h>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/heap/handles.h"
#include "vm/objects/array.h"

namespace tickvm::js {

// `{value, done}`.
JSObject* NewIteratorResult(Isolate& vm, Value value, bool done);

// Whether `value` is a plain array that iterates as its elements, unobservably.
bool IteratesAsPlainArray(Isolate& vm, Value value);

JSArrayIterator* NewArrayIterator(Isolate& vm, JSObject* target, IterationKind kind);

// Bytecode iterates an array by index, with no iterator, while no script could tell. What says so
// is the first slot of this context: Array.prototype.values, or the hole from the moment that
// Array.prototype[Symbol.iterator] or an array iterator's `next` or `return` may have changed.
// This fills the slot again if they are all as usual.
FixedArray* RenewArrayIterationGuard(Isolate& vm);
// What an array iterator of `object` would give at `index`, or the hole.
Result<Value> StepByIndex(Isolate& vm, Handle<> object, Value index);

// Calls the Symbol.iterator method.
Result<JSObject*> GetIterator(Isolate& vm, Handle<> iterable);
// The next value, or the hole when done. Uses the `iterator_step` of a built-in `next`.
Result<Value> IteratorStep(Isolate& vm, Handle<> iterator, Handle<> next);
// Its `value`, or the hole if it is `done`.
Result<Value> ValueOfIteratorResult(Isolate& vm, Handle<JSObject> result);
// After a normal completion: calls `return` and checks its result.
Result<void> IteratorClose(Isolate& vm, Handle<> iterator);
// With an exception pending: calls `return`, ignores its outcome, and keeps the exception.
Thrown IteratorCloseAndRethrow(Isolate& vm, Handle<> iterator);

// Closes the iterator if `visit` throws.
Result<void> ForEachIterated(Isolate& vm, Handle<> iterable,
                             absl::FunctionRef<Result<void>(Handle<>)> visit);
// The same, when the Symbol.iterator method has already been read.
Result<void> ForEachIterated(Isolate& vm, Handle<> iterable, Handle<> method,
                             absl::FunctionRef<Result<void>(Handle<>)> visit);

// The built-in `next` that does what `step` does.
template <IteratorStepFunction step>
Result<Value> IteratorNext(Isolate& vm, Arguments args) {
  const Value value = TRY(step(vm, args.receiver()));
  return NewIteratorResult(vm, value.IsHole() ? Value::Undefined() : value, value.IsHole());
}

}  // namespace tickvm::js
