// What the language's operations need of built-ins and modules, which define these.
#pragma once

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/heap/handles.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {

// Defined in vm/builtins/function.cc.

// The function that `value` calls if `bind` made it; else null.
JSObject* BoundTarget(Value value);

// Defined in vm/builtins/typed_array_*.cc.

// The getter of a typed array's `length`.
Result<Value> TypedArrayLength(Isolate& vm, Arguments args);
extern const ExoticMethods kTypedArrayMethods;

// Defined in vm/builtins/proxy.cc.

// A proxy's [[Call]] and [[Construct]].
Result<Value> CallProxy(Isolate& vm, Handle<JSObject> proxy, Handle<> receiver, HandleSpan args);
Result<Value> ConstructProxy(Isolate& vm, Handle<JSObject> proxy, HandleSpan args,
                             Handle<> new_target);
extern const ExoticMethods kProxyMethods;

// Defined in vm/modules/namespace.cc.

extern const ExoticMethods kModuleNamespaceMethods;

// Defined in vm/builtins/call_site.cc.

// An array of CallSites for what CaptureStack() gave. Does not collect.
Value NewCallSites(Isolate& vm, FixedArray* frames);

}  // namespace tickvm::js
