// Says where an object keeps each property, and what its prototype is.
//
// Invariants, on which every cache relies:
//  - Two objects with one shape have the same type, prototype, extensibility, and properties at
//    the same places with the same attributes. Dense elements are no part of a shape.
//  - A shared shape never changes: objects move along transitions. A unique shape belongs to one
//    object (a prototype, the global object, a dictionary) and changes in place, unless
//    `cached` is set: then the object first gets a new shape that takes over the table.
//  - A prototype or the global object calls PropertyCaches::Invalidate(key) whenever `key` is
//    added, deleted, moved or reconfigured, and a prototype also when it is merely assigned, unless
//    the property is_variable(). It calls InvalidateAll() when its own prototype changes, and the
//    global object when its slots move. A prototype does neither until `in_cached_chain` is set.
//  - An AccessorPair is a slot's value, so objects with one shared shape may have different ones.
//    Replacing one counts as a change to a unique shape.
//  - Every object that is some shape's prototype has a unique shape with `is_prototype` set.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "vm/base/property_key.h"
#include "vm/heap/allocation.h"

namespace tickvm::js {

class PropertyTable;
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
  kDeferredGlobal,  // Gets a slot when first read or assigned.
};

struct PropertyInfo {
  // A prototype's property that has been assigned so often that caches no longer take it for a
  // constant, such as a counter. It stays one until it is deleted.
  bool is_variable() const { return assignments == UINT8_MAX; }

  // The first `inline_capacity` slots are in the object, the rest in its overflow array.
  uint32_t slot;
  Attributes attributes;
  // Counted only for a prototype.
  uint8_t assignments = 0;
};

struct PropertyEntry {
  // Empty where a property was deleted.
  PropertyKey key;
  PropertyInfo info;
};

// Whether the program spells a key out. Objects that gain many computed keys are dictionaries.
enum class KeyOrigin : bool { kNamed, kComputed };

class Shape : public Native<Shape> {
 public:
  // The shape of empty objects with this prototype (or null), shared by all who ask alike.
  // `fields_size` is sizeof the JSObject subclass; the inline slots follow it.
  static Shape* Initial(Isolate& vm, CellType type, size_t fields_size, JSObject* prototype,
                        uint32_t inline_capacity);
  // The root of a new tree for what one constructor makes, with inline slots to spare.
  static Shape* NewForInstances(Isolate& vm, JSObject* prototype);
  Shape(CellType type, size_t size_of_fields, uint32_t inline_slots);
  ~Shape();

  // The shape that follows from adding `key`, which is no index. Both are shared.
  Shape* WithProperty(PropertyKey key, Attributes attributes);
  Shape* WithVirtualProperty(PropertyKey key, Attributes attributes, VirtualProperty which);
  // The same, or null if the object should become a dictionary instead.
  Shape* TryWithProperty(PropertyKey key, Attributes attributes, KeyOrigin origin);
  // The same, or null if no object has gone that way yet.
  Shape* FindTransition(PropertyKey key, Attributes attributes) const {
    if (first_child_ != nullptr && first_child_->added_ == key &&
        first_child_->added_attributes_ == attributes) {
      return first_child_;
    }
    return other_children_ ? FindOtherTransition(key, attributes) : nullptr;
  }
  Shape* WithoutExtensibility();
  // The shared shape from before `key` was added, if that was the last change; else null.
  Shape* WithoutLastProperty(PropertyKey key) const { return key == added_ ? parent_ : nullptr; }
  // The first shape of a shared shape's tree.
  Shape* TreeRoot();
  // For a root: gives up the inline slots that no shape of its tree uses.
  void FinishSlackTracking();

  // A new unique shape with the same content. It takes over the table if this one is unique.
  Shape* ToUnique();
  // Of a unique shape.
  PropertyTable& table() { return *table_; }
  // To the table, which must lack the key.
  void AddEntry(PropertyKey key, PropertyInfo info);

  ShapeId id() const { return OffsetOfPinned(this); }
  std::optional<PropertyInfo> Find(PropertyKey key) {
    const PropertyEntry* const entry = FindEntry(key);
    return entry != nullptr ? std::optional(entry->info) : std::nullopt;
  }
  // Null if absent. Valid until any shape gains a property.
  const PropertyEntry* FindEntry(PropertyKey key) {
    return (key_filter_ & FilterBitsOf(key)) == FilterBitsOf(key) ? SearchTable(key) : nullptr;
  }
  // In order of creation, private ones too. Valid until any shape gains a property.
  std::span<const PropertyEntry> properties() const;
  bool IsDictionary() const { return is_unique && !is_prototype && !is_global; }
  size_t object_size() const { return fields_size + inline_capacity * kWordSize; }
  // The first word of a new object of this shape.
  Cell header() const;

  void Trace(Tracer& tracer);
  // Whether to keep this shape would be to keep an object that nothing else does.
  bool HoldsTheDead(IsReached is_reached) const;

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
  bool is_global = false;
  bool is_tracking_slack = false;
  // Of a prototype: some cache has looked at or past it.
  bool in_cached_chain = false;
  // Of a root that tracks slack: how many more objects are made before it stops.
  uint8_t constructions_left = 0;
  // How often the shared cache has passed it over.
  uint8_t uncached_accesses = 0;

 private:
  friend class ShapeRegistry;
  struct Transitions;

  static uint64_t FilterBitsOf(PropertyKey key) {
    const uint64_t hash = key.word().bits() * 0x9E37'79B9'7F4A'7C15;
    return uint64_t{1} << (hash >> 58) | uint64_t{1} << (hash >> 52 & 63);
  }
  const PropertyEntry* SearchTable(PropertyKey key);
  Shape* FindOtherTransition(PropertyKey key, Attributes attributes) const;
  Shape* NewLike() const;
  Shape* AddTransition(PropertyKey key, PropertyInfo info);
  template <typename Visitor>
  void ForEachChild(Visitor visit) const;
  // Returns whether any is left.
  bool RemoveDeadTransitions();

  // The transition that led here. The key is empty if it only ended extensibility.
  Shape* parent_ = nullptr;
  PropertyKey added_;
  Attributes added_attributes_ = kNoAttributes;
  // A chain of shared shapes has one table, of which each sees the first `property_count_` entries.
  uint32_t property_count_ = 0;
  // Has the FilterBitsOf() every key. Most searches along a prototype chain fail, and end here.
  uint64_t key_filter_ = 0;
  std::shared_ptr<PropertyTable> table_;
  // Weak.
  Shape* first_child_ = nullptr;
  std::unique_ptr<Transitions> other_children_;
  // A prototype lists the initial shapes that inherit from it.
  Shape* first_initial_ = nullptr;
  Shape* next_initial_ = nullptr;
};

}  // namespace tickvm::js
