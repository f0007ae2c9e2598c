#include "vm/objects/deleted_elements.h"

#include <algorithm>
#include <cstdint>

namespace tickvm::js {
namespace {

// Fewer cost less as holes than a table would.
constexpr uint64_t kMinThinnedLength = 256;
// Twice as thin as sparse elements may be to become dense, so that none goes back and forth.
constexpr uint64_t kThinnedDensity = 32;

// The count is kept, negated, where other cells have their shape. front_room.cc puts positive marks
// there, and either may wipe out the other's.
int32_t DeletionsIn(const FixedArray* elements) {
  return std::max(-static_cast<int32_t>(elements->shape_id), 0);
}

bool AreMostlyHoles(const FixedArray* elements) {
  uint64_t present = 0;
  for (const Value value : elements->values()) {
    if (!value.IsHole() && ++present >= elements->length / kThinnedDensity) return false;
  }
  return true;
}

}  // namespace

bool CountDeletedElement(FixedArray* elements) {
  if (elements->length < kMinThinnedLength) return false;
  const int32_t deletions = DeletionsIn(elements) + 1;
  const bool is_due = static_cast<uint64_t>(deletions) > elements->length / kThinnedDensity / 2;
  elements->shape_id = static_cast<ShapeId>(is_due ? -1 : -deletions);
  return is_due && AreMostlyHoles(elements);
}

bool AreThinnedByDeletions(const FixedArray* elements) {
  return DeletionsIn(elements) != 0 && AreMostlyHoles(elements);
}

}  // namespace tickvm::js
