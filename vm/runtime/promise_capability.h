// A promise of any class, together with the means to settle it. A capability is one value: a
// JSPromise that nothing else can settle, or a FixedArray of a promise and its two functions.
#pragma once

#include "vm/runtime/promise.h"

namespace tickvm::js {

enum CapabilityEntry : size_t { kCapabilityPromise, kCapabilityResolve, kCapabilityReject };

// A capability in the form that has functions.
FixedArray* NewResolvingFunctions(Isolate& vm, JSPromise* promise);
Result<FixedArray*> NewCapabilityWithFunctions(Isolate& vm, Handle<> constructor);
// In the cheapest form that no script can tell from the other.
Result<Value> NewCapability(Isolate& vm, Handle<> constructor);

Value PromiseOfCapability(Value capability);
// Resolves or rejects. The result is the function's.
Result<Value> SettleCapability(Isolate& vm, Handle<> capability, Handle<> value, bool rejected);
// Rejects with the pending exception.
Result<void> RejectWithException(Isolate& vm, Handle<> capability);

// The specification's PromiseResolve.
Result<Value> ToPromiseOfClass(Isolate& vm, Handle<> constructor, Handle<> value);
// Whether calling `then` on `value` is sure to do no more than PerformPromiseThen().
bool IsUnobservedThen(Isolate& vm, Value value, Value then);

}  // namespace tickvm::js
