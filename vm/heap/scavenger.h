// The nursery collection: Cheney's algorithm, copying to the end of the old space.
#pragma once

#include <cstddef>

namespace tickvm::js {

class Isolate;
struct Spaces;

struct ScavengeResult {
  size_t survived_bytes;
  size_t root_count;
};

// Afterwards nothing refers into the nursery.
ScavengeResult Scavenge(Isolate& vm, Spaces& spaces);

}  // namespace tickvm::js
