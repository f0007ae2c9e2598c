// Says where an object keeps each property, and what its prototype is.
//
// Invariants, on which every cache relies:
//  - Two objects with one shape have the same type, prototype, extensibility, and properties at
//    the same places with the same attributes. Dense elements are no part of a shape.
//  - A shared shape never changes: objects move along transitions. A unique shape belongs to one
//    object (a prototype, the global object, a dictionary) and changes in place, unless
//    `cached` is set: then the object first gets a new shape that takes over the table.
//  - A prototype or the global object calls PropertyCaches::Invalidate(key) whenever `key` is
//    added, deleted or reconfigured, and a prototype also when it is merely assigned. It calls
//    InvalidateAll() when its own prototype changes, and the global object when its slots move.
//  - Every object that is some shape's prototype has a unique shape with `is_prototype` set.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "vm/heap/allocation.h"
#include "vm/objects/property_key.h"

namespace tickvm::js {

struct JSObject;

enum Attributes : uint8_t {
  kNoAttributes = 0,
  kWritable = 1 << 0,
  kEnumerable = 1 << 1,
  kConfigurable = 1 << 2,
  kAccessor = 1 << 3,  // The slot holds an AccessorPair.
  kVirtual = 1 << 4,   // A data property with no slot: `slot` is a VirtualProperty.
  kDefaultAttributes = kWritable | kEnumerable | kConfigurable,
  kMethodAttributes = kWritable | kConfigurable,
};
constexpr Attributes operator|(Attributes a, Attributes b) {
  return static_cast<Attributes>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}

// Data properties whose value is kept in, or made on demand from, an object's own fields.
enum class VirtualProperty : uint8_t {
  kArrayLength,
  kFunctionLength,
  kFunctionName,
  kFunctionPrototype,
  kErrorStack,
};

struct PropertyInfo {
  // The first `inline_capacity` slots are in the object, the rest in its overflow array.
  uint32_t slot;
  Attributes attributes;
};

class Shape : public Native<Shape> {
 public:
  // The shape of empty objects with this prototype (or null), shared by all who ask alike.
  // `fields_size` is sizeof the JSObject subclass; the inline slots follow it.
  static Shape* Initial(Isolate& vm, CellType type, size_t fields_size, JSObject* prototype,
                        uint32_t inline_capacity);
  // The shape that follows from adding `key`. Both are shared.
  Shape* WithProperty(PropertyKey key, Attributes attributes);
  Shape* WithVirtualProperty(PropertyKey key, Attributes attributes, VirtualProperty which);

  ShapeId id() const { return OffsetOfPinned(this); }
  std::optional<PropertyInfo> Find(PropertyKey key);
  size_t object_size() const { return fields_size + inline_capacity * kWordSize; }
  // The first word of a new object of this shape.
  Cell header() const;

  void Trace(Tracer& tracer);

  Field<JSObject> prototype;
  CellType object_type;
  uint16_t fields_size;
  uint16_t inline_capacity;
  uint32_t slot_count = 0;
  bool is_unique = false;
  bool is_prototype = false;
  bool extensible = true;
  // Whether some index key is among the properties rather than the dense elements.
  bool has_sparse_elements = false;
  bool cached = false;
};

}  // namespace tickvm::js
