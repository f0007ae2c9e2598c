// The first half of a full collection: finds what is alive.
#pragma once

namespace tickvm::js {

class Isolate;
class LiveMap;
struct Spaces;

// Marks old cells in `live` and pinned ones in their headers, and clears dead ephemerons.
// The nursery must be empty.
void MarkLiveCells(Isolate& vm, Spaces& spaces, LiveMap& live);

}  // namespace tickvm::js
