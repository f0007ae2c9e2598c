// The nursery collection: Cheney's algorithm, copying to the end of the old space.
#pragma once

#include <bit>
#include <cstddef>

#include "vm/heap/primitive_cells.h"

namespace tickvm::js {

class Isolate;
struct Spaces;

struct ScavengeResult {
  size_t survived_bytes;
  size_t root_count;
};

// Afterwards nothing refers into the nursery.
ScavengeResult Scavenge(Isolate& vm, Spaces& spaces);

// After a scavenge, until the nursery is reset: where a young cell has gone, or null if it is dead.
inline Cell* SurvivorOf(const Cell* cell) {
  return cell->size_in_words == 0 ? std::bit_cast<Value>(*cell).AsCell() : nullptr;
}

// The string that can stand in for a slice, such as a flattened rope, that covers all of it. A
// scavenge does not copy such a slice.
inline Cell* WholeBaseOf(Cell* cell) {
  if (cell->type != CellType::kString) return nullptr;
  const auto* const string = static_cast<StringCell*>(cell);
  StringCell* const base = string->SliceBase();
  return base != nullptr && base->length == string->length ? base : nullptr;
}

}  // namespace tickvm::js
