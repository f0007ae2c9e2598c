// The conversion to a number where it can neither fail nor read the heap.
#pragma once

#include <limits>

#include "vm/value.h"

namespace tickvm::js {

// For a number, a boolean, null or undefined.
inline double ImmediateToNumber(Value value) {
  if (value.IsNumber()) return value.AsNumber();
  if (value.IsUndefined()) return std::numeric_limits<double>::quiet_NaN();
  return value.IsTrue() ? 1 : 0;
}

}  // namespace tickvm::js
