// What the heap needs of the layers above it, which define these.
#pragma once

#include <string>

#include "vm/base/result.h"

namespace tickvm::js {

class Tracer;

// Defined in vm/code/execution.cc.

// Shows `tracer` the values in JavaScript's stack frames.
void TraceFrames(Isolate& vm, Tracer& tracer);
// The last step of a full collection: frees dead machine code and compacts it and the bytecode.
void CompactCode(Isolate& vm);

// Defined in vm/code/allocation_types.cc.

// What an allocation profile calls the cell. Allocates no cell, and runs no script.
std::string AllocationTypeOf(const Cell* cell);

// Defined in vm/caches/property_caches.cc.

// The shared caches are not traced, so a full collection clears them once the nursery is empty.
void ClearSharedCaches(Isolate& vm);

// Defined in vm/runtime/interrupts.cc and errors.cc.

// Collects, terminates or runs callbacks, as requested.
Result<void> HandleInterrupts(Isolate& vm);
Thrown TerminateOutOfMemory(Isolate& vm);
Thrown ThrowStackOverflow(Isolate& vm);

}  // namespace tickvm::js
