// The runtime functions of async functions, `await` and `for await`. See language.h for the
// notation.
#pragma once

#include <absl/functional/function_ref.h>

#include "vm/runtime/language.h"
#include "vm/runtime/promise.h"

namespace tickvm::js {

struct CoroutineFrame;

// The suspended functions that await the running job, innermost first, until `visit` returns
// false. Does not collect.
void ForEachAwaitingCaller(Isolate& vm, absl::FunctionRef<bool(CoroutineFrame&)> visit);

// Calls a handler of `then`. Profiles show whatever awaits `derived`, if any, as its callers.
Result<Value> CallUnderAwaitingCallers(Isolate& vm, Handle<> handler, Value argument,
                                       JSPromise* derived);

}  // namespace tickvm::js

namespace tickvm::js::runtime {

Function StartAsyncFunction;    // -> promise
Function ResolveAsyncFunction;  // promise, value
Function RejectAsyncFunction;   // promise, exception
Function AwaitInFunction;       // CoroutineFrame or undefined, value, function -> CoroutineFrame
Function AwaitInGenerator;      // CoroutineFrame, value

}  // namespace tickvm::js::runtime
