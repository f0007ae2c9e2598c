// Notices when deletions have left an object's dense elements mostly holes. Looking takes time for
// all of them, so it is done only after a number of deletions in proportion.
#pragma once

#include "vm/heap/fixed_array.h"

namespace tickvm::js {

// Counts one deletion. Returns whether the elements are now better kept as sparse ones.
bool CountDeletedElement(FixedArray* elements);

// The same question, for elements that are about to grow.
bool AreThinnedByDeletions(const FixedArray* elements);

}  // namespace tickvm::js
