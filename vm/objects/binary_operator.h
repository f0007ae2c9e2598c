// The operators that numbers and BigInts share.
#pragma once

#include <cstdint>

namespace tickvm::js {

enum class BinaryOperator : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kExponent,
  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
};

}  // namespace tickvm::js
