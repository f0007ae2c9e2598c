// Lets an allocation profile count what a program's top-level variables held when it ended.
//
// The variables of a function body or a module can die as soon as it has run, and so before a host
// has had the chance to ask what is alive. Those of a classic script are globals, and need no help.
#pragma once

#include <string>

namespace tickvm {

class Vm;

// Call it before the module or function body at `url` is compiled. When that returns or throws, the
// VM notes what its variables hold. This keeps nothing alive through a full collection.
void WatchTopLevelVariables(Vm& vm, std::string url);

// From now on, keeps alive all that has been noted and not yet collected. It is for a program's
// end.
void HoldTopLevelVariables(Vm& vm);

}  // namespace tickvm
