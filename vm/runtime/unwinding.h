// Finds where a pending exception goes.
#pragma once

#include <cstddef>

#include "vm/heap/isolate.h"

namespace tickvm::js {

struct CatchingFrame {
  std::byte* fp;
  // The bytecode to go on at. Null for an entry frame, which returns to C++.
  const std::byte* handler;
};

// The innermost frame with a handler, or failing that the entry from C++.
CatchingFrame FindCatchingFrame(Isolate& vm);

}  // namespace tickvm::js
