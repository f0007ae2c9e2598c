// The first half of a full collection: finds what is alive.
#pragma once

#include <cstddef>

namespace tickvm::js {

class Isolate;
class LiveMap;
struct Spaces;

// Marks old cells in `live` and pinned ones in their headers, and clears dead ephemerons.
// The nursery must be empty.
// With `measure_stack`, returns the bytes of the old space that only the stack keeps alive.
size_t MarkLiveCells(Isolate& vm, Spaces& spaces, LiveMap& live, bool measure_stack);

}  // namespace tickvm::js
