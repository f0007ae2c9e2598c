// Error objects and the stacks they record. Recording copies two words a frame; the text is made
// only if a script reads it. Nothing here collects or runs JavaScript.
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
// is a function, its innermost call and all that it called are left out.
FixedArray* CaptureStack(Isolate& vm, Value boundary);

// The error's name and message, then a line for each frame; undefined if `frames` is null.
Value FormatStack(Isolate& vm, JSObject* error, const FixedArray* frames);

}  // namespace tickvm::js
