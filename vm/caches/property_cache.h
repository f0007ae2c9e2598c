// What generated code remembers about property accesses. All of it is pinned side data.
#pragma once

#include <array>
#include <cstdint>

#include "vm/bytecode/opcodes.h"
#include "vm/heap/field.h"
#include "vm/objects/property_key.h"

namespace tickvm::js {

// How to finish an access to an object of one shape.
enum class CacheKind : uint8_t {
  kEmpty,
  kInlineSlot,    // At `offset` bytes in the object.
  kOverflowSlot,  // At `offset` bytes in its overflow array.
  kConstant,      // `payload`: a prototype's value, or undefined for an absent property.
  kAccessor,      // `payload` is the JSFunction to call.
  kArrayLength,
  kStringLength,
  kTypedArrayLength,
  kFunctionPrototype,
  kAddInlineSlot,  // As the first two, and `payload` is the object's next Shape.
  kAddOverflowSlot,
};

struct CacheEntry {
  // The kind in the low byte and the offset above it, so that one load gets both.
  static constexpr int kOffsetShift = 8;

  CacheKind kind() const { return static_cast<CacheKind>(action & 0xFF); }
  int32_t offset() const { return static_cast<int32_t>(action >> kOffsetShift); }
  // Whether a change to a prototype can outdate it.
  bool DependsOnPrototypes() const {
    return kind() != CacheKind::kInlineSlot && kind() != CacheKind::kOverflowSlot &&
           kind() != CacheKind::kArrayLength && kind() != CacheKind::kStringLength &&
           kind() != CacheKind::kFunctionPrototype;
  }

  // Zero, which no cell has, while empty or outdated.
  ShapeId shape{};
  uint32_t action = 0;
  Field<Value> payload;
};

// One instruction's cache.
struct PropertyCache {
  static constexpr size_t kMoreEntries = 3;
  using More = std::array<CacheEntry, kMoreEntries>;

  union {
    CacheEntry first;
    // For a global variable: its word. While unknown, a word that holds the hole.
    Value* global_slot;
  };
  PropertyKey key;
  // A `More`, once a second shape is seen.
  PinnedOffset more;
  AccessMode mode;
  // It has seen more shapes than it can hold, and relies on the VM's shared table.
  bool megamorphic;
};

}  // namespace tickvm::js
