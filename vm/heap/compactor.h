// The second half of a full collection: slides the live cells of the old space together, in order.
#pragma once

namespace tickvm::js {

class Isolate;
class LiveMap;
struct Spaces;

// Dead pinned cells must have been swept. Roots and pinned cells are rewritten before anything
// moves, so whoever traces a slot may read its cell before the visit, and not after.
void CompactOldSpace(Isolate& vm, Spaces& spaces, LiveMap& live);

}  // namespace tickvm::js
