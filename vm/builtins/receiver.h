// Checks of how a built-in was called. Nothing here collects.
#pragma once

#include "vm/base/result.h"
#include "vm/code/function.h"

namespace tickvm::js {

// A TypeError that names the built-in and its `this`.
Thrown ThrowIncompatibleReceiver(Isolate& vm, Arguments args);
// A TypeError unless the built-in was called by `new`.
Result<void> RequireNew(Isolate& vm, Arguments args);
Result<void> RequireCallable(Isolate& vm, Value value);
Result<void> RequireConstructor(Isolate& vm, Value value);

// `this`, which must be a T.
template <typename T>
Result<Handle<T>> ReceiverAs(Isolate& vm, Arguments args) {
  if (!args.receiver()->Is<T>()) return ThrowIncompatibleReceiver(vm, args);
  return args.receiver().Cast<T>();
}

// The first argument, which must be an object.
Result<Handle<JSObject>> ObjectArgument(Isolate& vm, Arguments args);

// The primitive inside a wrapper of this type; any other value as it is.
inline Value Unwrap(Value value, CellType wrapper) {
  if (!value.HasType(wrapper)) return value;
  return static_cast<JSPrimitiveWrapper*>(value.AsCell())->primitive;
}

}  // namespace tickvm::js
