// Object and its prototype.
#pragma once

#include <span>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/objects/array.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {

// Object.prototype.toString.
Result<Value> ObjectToString(Isolate& vm, Arguments args);
// Object.getOwnPropertyDescriptor of what is already an object.
Result<Value> DescribeOwnProperty(Isolate& vm, Handle<JSObject> object, Handle<> name);
// Object.defineProperty of the same.
Result<bool> DefineFromObject(Isolate& vm, Handle<JSObject> object, Handle<> name,
                              Handle<> attributes, OnFailure on_failure);
// A TypeError unless `value` is an object or null.
Result<void> RequirePrototype(Isolate& vm, Value value);
// An array of the strings and symbols that these keys' words stand for.
JSArray* NewArrayOfKeys(Isolate& vm, std::span<const Value> keys);

void InstallObject(Isolate& vm);
void InstallObjectPrototype(Isolate& vm);

}  // namespace tickvm::js
