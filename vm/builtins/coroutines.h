// The prototypes and constructors of generators, async functions and async generators.
#pragma once

namespace tickvm::js {

class Isolate;

// Needs the Function constructor.
void InstallCoroutines(Isolate& vm);
void InstallAsyncFromSyncIterator(Isolate& vm);

}  // namespace tickvm::js
