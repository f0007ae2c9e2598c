// Finds where a pending exception goes.
#pragma once

#include <cstddef>

#include "vm/heap/isolate.h"

namespace tickvm::js {

struct CatchingFrame {
  std::byte* fp;
  // If not, it is an interpreted frame that is ready to resume at its handler.
  bool is_entry;
};

// The innermost frame with a handler, or failing that the entry from C++.
CatchingFrame FindCatchingFrame(Isolate& vm);

}  // namespace tickvm::js
