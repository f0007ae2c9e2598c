// Error objects and the stacks they record. Recording copies a few words a frame; the text is made
// only if a script reads it.
#pragma once

#include "vm/base/intrinsics.h"
#include "vm/objects/object.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

struct JSError : ObjectOfType<CellType::kError> {
  // With no message and no frames.
  static JSError* New(Isolate& vm, JSObject* prototype);

  // What CaptureStack() gave. Null once `stack` is set.
  Field<FixedArray> frames;
  // The virtual `stack` property: the hole until it is read or assigned.
  Field<Value> stack;
};

constexpr Intrinsic PrototypeOfError(ErrorType type) {
  return static_cast<Intrinsic>(static_cast<int>(Intrinsic::kErrorPrototype) +
                                static_cast<int>(type));
}

// The innermost Error.stackTraceLimit frames, or null if that limit is no number. If `boundary`
// is a function, its innermost call and all that it called are left out. After the frames on the
// stack come the async functions that await them.
FixedArray* CaptureStack(Isolate& vm, Value boundary);

// The error's name and message, then a line for each frame; undefined if `frames` is null.
Value FormatStack(Isolate& vm, JSObject* error, const FixedArray* frames);
// What Error.prepareStackTrace makes of the frames; the same text if there is no such function.
Result<Value> PrepareStack(Isolate& vm, Handle<JSObject> error, Handle<FixedArray> frames);
// The virtual `stack` property as a script reads it, which the first time is PrepareStack().
Result<Value> PreparedErrorStack(Isolate& vm, Handle<JSError> error);

}  // namespace tickvm::js
