// What generated code remembers about property accesses. All of it is pinned side data.
#pragma once

#include <cstdint>
#include <span>

#include "vm/base/property_key.h"
#include "vm/caches/access_mode.h"
#include "vm/heap/field.h"
#include "vm/heap/tracer.h"

namespace tickvm::js {

class Shape;

// How to finish an access to an object of one shape.
enum class CacheKind : uint8_t {
  kEmpty,
  kInlineSlot,           // At `offset` bytes in the object.
  kOverflowSlot,         // At `offset` bytes in its overflow array.
  kConstant,             // `payload`: a prototype's value, or undefined for an absent property.
  kAccessor,             // `payload` is the JSFunction to call.
  kInheritedInlineSlot,  // As the first two, but in the prototype that is `payload`.
  kInheritedOverflowSlot,
  kArrayLength,
  kStringLength,
  kTypedArrayLength,
  kFunctionPrototype,
  kAddInlineSlot,  // As the first two, and `payload` is the object's next Shape.
  kAddOverflowSlot,
  kInlineAccessor,  // As the first two, and the slot holds an AccessorPair.
  kOverflowAccessor,
  kGlobal,  // In place of a shape, the entry has the PinnedOffset of the variable.
};

constexpr bool AddsProperty(CacheKind kind) {
  return kind == CacheKind::kAddInlineSlot || kind == CacheKind::kAddOverflowSlot;
}
constexpr bool CallsAccessor(CacheKind kind) {
  return kind == CacheKind::kAccessor || kind == CacheKind::kInlineAccessor ||
         kind == CacheKind::kOverflowAccessor;
}
// Whether more than the object's shape must stay as it is.
constexpr bool CanGoOutOfDate(CacheKind kind, AccessMode mode) {
  return mode == AccessMode::kInstanceOf || AddsProperty(kind) || kind == CacheKind::kConstant ||
         kind == CacheKind::kAccessor || kind == CacheKind::kTypedArrayLength ||
         kind == CacheKind::kGlobal || kind == CacheKind::kInheritedInlineSlot ||
         kind == CacheKind::kInheritedOverflowSlot;
}

struct CacheEntry {
  // The kind in the low byte and the offset above it, so that one load gets both.
  static constexpr int kOffsetShift = 8;
  static constexpr int32_t kMaxOffset = INT32_MAX >> kOffsetShift;

  CacheKind kind() const { return static_cast<CacheKind>(action & 0xFF); }
  int32_t offset() const { return static_cast<int32_t>(action >> kOffsetShift); }
  bool IsValid() const { return shape != ShapeId{}; }
  void Wipe() {
    shape = {};
    payload = Value::Hole();
  }
  // Null if it is not valid, or is for a global.
  const Shape* cached_shape() const;
  void Trace(Tracer& tracer);

  // Zero, which no cell has, while empty or outdated.
  ShapeId shape{};
  uint32_t action = 0;
  Field<Value> payload;
};

// One instruction's cache. All zeroes but for `key` and `mode` until the instruction first runs.
struct PropertyCache {
  static constexpr size_t kMoreEntries = 7;

  std::span<CacheEntry> more_entries() const;
  bool HasRun() const { return first.action != 0 || irregular; }
  void WipeDeadEntries(IsReached is_reached);
  void TraceEntries(Tracer& tracer);
  void Release();

  CacheEntry first;
  PropertyKey key;
  // Made once a second shape is seen.
  PinnedOffset more;
  AccessMode mode;
  // It has seen more shapes than it can hold, and relies on the VM's shared table.
  bool megamorphic;
  // It has seen an access that no entry can describe.
  bool irregular;
  // Counts misses that found it irregular or its first entry wiped, to slow down futile refills.
  uint8_t wipes;
};

}  // namespace tickvm::js
