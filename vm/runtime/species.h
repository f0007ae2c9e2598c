// Tells when Symbol.species can be skipped, because no script has changed what it gives.
#pragma once

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

// A built-in that returns `this`: `get [Symbol.species]`, or an iterator's Symbol.iterator.
Result<Value> ReturnReceiver(Isolate& vm, Arguments args);
// Whether looking up the species of `object` is sure to give `expected`, unobservably.
bool HasDefaultSpecies(Isolate& vm, JSObject* object, JSObject* expected);
inline bool HasDefaultSpecies(Isolate& vm, JSObject* object, Intrinsic expected) {
  return HasDefaultSpecies(vm, object, *vm.intrinsic(expected));
}

}  // namespace tickvm::js
