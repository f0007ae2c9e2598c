// Reads the decimal literal that starts a text.
#pragma once

#include <cstdint>

#include "vm/objects/string.h"

namespace tickvm::js {

struct DecimalPrefix {
  double value;  // NaN if there is none.
  uint32_t length;
};

DecimalPrefix ParseDecimalPrefix(StringView text);

}  // namespace tickvm::js
