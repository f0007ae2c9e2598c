// Makes the object that `new` passes to a constructor as `this`.
#pragma once

#include "vm/base/result.h"
#include "vm/heap/handles.h"

namespace tickvm::js {

// Undefined where the constructor makes its own. `callee` is a constructor.
Result<Value> NewReceiver(Isolate& vm, Handle<> callee, Handle<> new_target);
// The same if the shape is already known, or else the hole.
Value TryNewReceiver(Value callee, Value new_target);

}  // namespace tickvm::js
