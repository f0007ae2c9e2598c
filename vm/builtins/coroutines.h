// The prototypes and constructors of generators, async functions and async generators.
#pragma once

#include "vm/base/result.h"
#include "vm/heap/handles.h"

namespace tickvm::js {

class Isolate;

// Needs the Function constructor.
void InstallCoroutines(Isolate& vm);
// The async iterator that `for await` makes of an ordinary one.
Result<Value> NewAsyncFromSyncIterator(Isolate& vm, Handle<> iterator);

void InstallAsyncFromSyncIterator(Isolate& vm);

}  // namespace tickvm::js
