// JavaScript's equalities that convert nothing. Nothing here collects.
#pragma once

#include <compare>

#include "vm/base/value.h"
#include "vm/objects/bigint.h"
#include "vm/objects/string.h"

namespace tickvm::js {

// Neither is a number.
inline bool SameNonNumber(Value left, Value right) {
  if (left == right) return true;
  if (left.IsString()) return right.IsString() && left.As<String>()->Equals(right.As<String>());
  return left.IsBigInt() && right.IsBigInt() &&
         std::is_eq(left.As<BigInt>()->Compare(right.As<BigInt>()));
}

inline bool StrictEquals(Value left, Value right) {
  if (left.IsNumber()) return right.IsNumber() && left.AsNumber() == right.AsNumber();
  return SameNonNumber(left, right);
}

inline bool SameValue(Value left, Value right) {
  if (!left.IsNumber()) return SameNonNumber(left, right);
  return right.IsNumber() && Value::Double(left.AsNumber()) == Value::Double(right.AsNumber());
}

inline bool SameValueZero(Value left, Value right) {
  if (!left.IsNumber()) return SameNonNumber(left, right);
  return StrictEquals(left, right) || SameValue(left, right);
}

}  // namespace tickvm::js
