// What is known of a value while code is generated: above all, the set of kinds that it may be.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/base/value.h"
#include "vm/code/function.h"

namespace tickvm::js {

enum class Types : uint16_t {
  kInt32 = 1 << 0,
  kDouble = 1 << 1,
  kString = 1 << 2,
  kSymbolOrBigInt = 1 << 3,
  kFunction = 1 << 4,
  kOtherObject = 1 << 5,
  kBoolean = 1 << 6,
  kNullish = 1 << 7,
  kInternal = 1 << 8,
  kHole = 1 << 9,

  kNumber = kInt32 | kDouble,
  kObject = kFunction | kOtherObject,
  kCell = kString | kSymbolOrBigInt | kObject | kInternal,
  kInitialized = kHole - 1,
  kAny = kInitialized | kHole,
};

constexpr Types operator|(Types a, Types b) {
  return static_cast<Types>(static_cast<uint16_t>(a) | static_cast<uint16_t>(b));
}
constexpr Types operator&(Types a, Types b) {
  return static_cast<Types>(static_cast<uint16_t>(a) & static_cast<uint16_t>(b));
}
constexpr bool IsSubset(Types part, Types whole) { return (part | whole) == whole; }
constexpr bool Overlap(Types a, Types b) { return (a & b) != Types{}; }

constexpr Types TypesOfCell(CellType type) {
  if (type == CellType::kString) return Types::kString;
  if (type == CellType::kSymbol || type == CellType::kBigInt) return Types::kSymbolOrBigInt;
  if (type == CellType::kFunction) return Types::kFunction;
  return type >= CellType::kFirstObject ? Types::kOtherObject : Types::kInternal;
}

inline Types TypesOfValue(Value value) {
  if (value.IsCell()) return TypesOfCell(value.AsCell()->type);
  if (value.IsNumber()) return value.IsInt32() ? Types::kInt32 : Types::kDouble;
  if (value.IsHole()) return Types::kHole;
  return value.IsBoolean() ? Types::kBoolean : Types::kNullish;
}

struct VirtualObject;

// Nothing collects during a compilation, so these may refer to cells.
struct ValueFacts {
  static ValueFacts OfCell(CellType type, ShapeId shape = {}) {
    return {.types = TypesOfCell(type), .cell_type = type, .shape = shape};
  }
  static ValueFacts OfConstant(Value value) {
    const JSFunction* const closure = value.TryAs<JSFunction>();
    return {.types = TypesOfValue(value),
            .constant = value,
            .function = closure != nullptr ? closure->info.get() : nullptr};
  }

  Types types = Types::kAny;
  // It was made since the last call, so it is still in the nursery.
  bool is_young = false;
  // If not zero, it is a double that holds a whole number, whose magnitude is at most two to this.
  uint8_t integer_bits = 0;
  std::optional<CellType> cell_type{};
  ShapeId shape{};
  std::optional<Value> constant{};
  // It is a closure of this function.
  SharedFunction* function = nullptr;
  // It is one of these closures.
  const std::vector<Value>* choices = nullptr;
  // It has not been made, and will be only if the frame leaves JIT code.
  const VirtualObject* unmade = nullptr;
};

}  // namespace tickvm::js
