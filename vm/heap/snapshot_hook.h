// Gives heap snapshots their turn at a safepoint, where the heap can be walked.
#pragma once

#include <functional>

#include "vm/heap/isolate.h"

namespace tickvm::js {

struct SnapshotHook : Extension {
  explicit SnapshotHook(Isolate&) {}

  // Called after a full collection, and before a script that has run out of memory is stopped.
  std::function<void()> after_full_collection;
};

}  // namespace tickvm::js
