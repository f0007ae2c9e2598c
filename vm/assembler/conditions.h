// What a conditional jump tests. A test and its jump are one call of the assembler, so no flags
// live between calls.
#pragma once

#include <cstdint>

#include "vm/assembler/operands.h"

namespace tickvm::js {

// Each is followed by its opposite.
enum class Test : uint8_t {
  kEqual,
  kNotEqual,
  // Signed.
  kLess,
  kGreaterOrEqual,
  kLessOrEqual,
  kGreater,
  // Unsigned.
  kBelow,
  kAboveOrEqual,
  kBelowOrEqual,
  kAbove,
  // Of the bits that are set in the right side.
  kAnyBits,
  kNoBits,
};

// Compares at the width of `left`, which is a register of 32 or 64 bits, or memory. Memory of fewer
// bits is unsigned. A constant fits 32 bits with its sign, and only one side is memory.
struct Condition {
  Source left;
  Test test;
  Source right;
};

// clang-format off
constexpr Condition Equal(Source a, Source b) { return {a, Test::kEqual, b}; }
constexpr Condition NotEqual(Source a, Source b) { return {a, Test::kNotEqual, b}; }
constexpr Condition Less(Source a, Source b) { return {a, Test::kLess, b}; }
constexpr Condition GreaterOrEqual(Source a, Source b) { return {a, Test::kGreaterOrEqual, b}; }
constexpr Condition LessOrEqual(Source a, Source b) { return {a, Test::kLessOrEqual, b}; }
constexpr Condition Greater(Source a, Source b) { return {a, Test::kGreater, b}; }
constexpr Condition Below(Source a, Source b) { return {a, Test::kBelow, b}; }
constexpr Condition AboveOrEqual(Source a, Source b) { return {a, Test::kAboveOrEqual, b}; }
constexpr Condition BelowOrEqual(Source a, Source b) { return {a, Test::kBelowOrEqual, b}; }
constexpr Condition Above(Source a, Source b) { return {a, Test::kAbove, b}; }
constexpr Condition AnyBits(Source a, Source mask) { return {a, Test::kAnyBits, mask}; }
constexpr Condition NoBits(Source a, Source mask) { return {a, Test::kNoBits, mask}; }
// clang-format on

constexpr Condition Not(Condition condition) {
  condition.test = static_cast<Test>(static_cast<uint8_t>(condition.test) ^ 1);
  return condition;
}

// All but the last are false if either side is NaN.
enum class DoubleTest : uint8_t { kEqual, kGreater, kGreaterOrEqual, kEitherIsNan };

struct DoubleCondition {
  DoubleReg left;
  DoubleTest test;
  DoubleReg right;
  bool negated = false;
};

constexpr DoubleCondition Not(DoubleCondition condition) {
  condition.negated = !condition.negated;
  return condition;
}

}  // namespace tickvm::js
